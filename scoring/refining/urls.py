from django.urls import include, path

from scoring.refining import editor_views, setting_views, version_views, views

pages = [
    path("", views.rule_set, name="rule_set"),
    path("effect/", views.draft_effect, name="draft_effect"),
    path("status/", views.draft_status, name="draft_status"),
    path("undo/", views.undo_change, name="undo_rule_change"),
    path("discard/", views.discard, name="discard_draft"),
    path("publish/", views.publish, name="publish_rules"),
    path("edits/", views.edit_list, name="rule_edits"),
    path("edits/remove/", views.remove_edit, name="remove_rule_edit"),
    path("editor/", editor_views.open_editor, name="rule_editor"),
    path("editor/preview/", editor_views.preview_edit, name="preview_rule_edit"),
    path("editor/add/", editor_views.add_edit, name="add_rule_edit"),
    path("settings/", setting_views.rule_settings, name="rule_settings"),
    path("settings/change/", setting_views.change_setting, name="change_rule_setting"),
    path("lists/", setting_views.word_lists, name="word_lists"),
    path("versions/", version_views.history, name="rule_versions"),
    path("versions/compare/", version_views.compare, name="compare_rules"),
    path("versions/<int:number>/roll-back/", version_views.roll_back, name="roll_back_rules"),
    path("versions/<int:number>/export/", version_views.export, name="export_rules"),
]

urlpatterns = [path("scorer/rules/", include(pages))]
