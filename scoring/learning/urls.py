from django.urls import include, path

from scoring.learning import coder_views, experiment_views, views, waiting

pages = [
    path("", views.models, name="models"),
    path("<int:model_id>/download/", views.download, name="download_model"),
    path("<int:model_id>/delete/", views.delete, name="delete_model"),
    path("jobs/", waiting.progress, name="model_jobs"),
    path("jobs/<int:job_id>/cancel/", waiting.cancel, name="cancel_model_job"),
    path("suggestions/", coder_views.suggestions, name="model_suggestions"),
    path("suggestions/boundaries/", coder_views.learn_boundaries, name="learn_boundaries"),
    path("batch/", coder_views.batch, name="model_batch"),
    path("second-look/", coder_views.second_look, name="second_look"),
    path("second-look/<int:doubt_id>/", coder_views.gold_is_wrong, name="doubted_gold_is_wrong"),
    path("second-look/<int:doubt_id>/dismiss/", coder_views.dismiss, name="dismiss_doubt"),
    path("curve/", experiment_views.curve, name="learning_curve"),
    path("cross-validation/", experiment_views.cross_validation, name="cross_validation"),
    path("cross-validation/tables.<str:suffix>", experiment_views.download, name="download_cross_validation"),
]

urlpatterns = [path("scorer/models/", include(pages))]
