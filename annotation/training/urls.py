from django.urls import path

from annotation.training import views

urlpatterns = [
    path("training/", views.training, name="training"),
    path("training/<int:member_id>/excuse/", views.excuse, name="excuse_coder"),
    path("training/<int:member_id>/retrain/", views.retrain, name="retrain_coder"),
    path("code/training/", views.my_training, name="my_training"),
    path("code/training/<int:review_id>/", views.feedback, name="training_feedback"),
]
