from django.urls import path

from annotation.imports import previews, views

urlpatterns = [
    path("import/", views.upload, name="import"),
    path("import/<uuid:token>/", previews.preview, name="import_preview"),
    path("import/<uuid:token>/discard/", views.discard, name="discard_upload"),
    path("import/<int:import_id>/", views.report, name="import_report"),
    path("import/<int:import_id>/skipped.csv", views.skipped_rows, name="skipped_rows"),
]
