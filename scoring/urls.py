"""The scorer's pages of one study. Each subject spells out its own paths."""

from django.urls import include, path

SUBJECTS = ["disagreements", "refining", "evaluation", "learning", "proposals", "facts", "trying", "patients"]

urlpatterns = [path("", include(f"scoring.{subject}.urls")) for subject in SUBJECTS]
