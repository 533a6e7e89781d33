from django.urls import path

from annotation.dashboard import views

urlpatterns = [
    path("dashboard/", views.dashboard, name="dashboard"),
    path("dashboard/suggestions/", views.suggestions, name="suggestion_accuracy"),
    path("dashboard/<int:member_id>/reassign/", views.reassign, name="reassign"),
]
