from django.urls import path

from scoring.disagreements import views

urlpatterns = [
    path("scorer/", views.disagreements, name="disagreements"),
    path("scorer/disagreements/groups/", views.groups, name="disagreement_groups"),
    path("scorer/disagreements/causes/", views.causes, name="disagreement_causes"),
    path("scorer/disagreements/causes.csv", views.causes_csv, name="disagreement_causes_csv"),
    path("scorer/disagreements/<int:disagreement_id>/", views.disagreement, name="disagreement"),
    path("scorer/disagreements/<int:disagreement_id>/cause/", views.tag, name="tag_disagreement"),
    path("scorer/disagreements/<int:disagreement_id>/gold/", views.gold_is_wrong, name="gold_is_wrong"),
]
