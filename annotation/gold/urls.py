from django.urls import path

from annotation.gold import list_views, review_views, settings_views

urlpatterns = [
    path("adjudication/", list_views.waiting, name="adjudication"),
    path("adjudication/stale/", list_views.decided, {"stale": True}, name="stale_decisions"),
    path("adjudication/decided/", list_views.decided, name="decisions"),
    path("adjudication/make-do/", settings_views.make_do, name="make_do"),
    path("adjudication/next/", review_views.next_review, name="adjudicate_next"),
    path("adjudication/<int:review_id>/", review_views.review, name="adjudicate"),
    path("adjudication/<int:review_id>/decide/", review_views.decide, name="decide"),
    path("adjudication/<int:review_id>/reopen/", review_views.reopen, name="reopen"),
    path("adjudication/<int:review_id>/examples/", review_views.add_example, name="add_example"),
    path(
        "adjudication/examples/<int:example_id>/remove/", review_views.remove_example, name="remove_example"
    ),
    path("settings/", settings_views.study_settings, name="study_settings"),
]
