"""The pages of one study. Each subject spells out its own paths."""

from django.urls import include, path

SUBJECTS = [
    "members",
    "imports",
    "reviews",
    "schemes",
    "batches",
    "training",
    "coding",
    "dashboard",
    "agreement",
    "gold",
    "exports",
    "releases",
    "jobs",
    "audit",
]

urlpatterns = [path("", include(f"annotation.{subject}.urls")) for subject in SUBJECTS]
