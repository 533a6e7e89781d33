from django.urls import path

from scoring.disagreements.views import disagreement, disagreements
from scoring.trying.views import try_sentence

urlpatterns = [
    path("scorer/", disagreements, name="disagreements"),
    path("scorer/disagreements/<int:disagreement_id>/", disagreement, name="disagreement"),
    path("scorer/try/", try_sentence, name="try_sentence"),
]
