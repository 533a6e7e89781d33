from django.urls import path

from scoring.disagreements import views

urlpatterns = [
    path("scorer/", views.disagreements, name="disagreements"),
    path("scorer/disagreements/<int:disagreement_id>/", views.disagreement, name="disagreement"),
]
