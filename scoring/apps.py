from importlib import import_module

from django.apps import AppConfig

# Importing these registers their job steps and signal receivers.
LISTENERS = [
    "preparation",
    "disagreements.finding",
    "refining.jobs",
    "evaluation.jobs",
    "learning.jobs",
    "proposals.jobs",
    "facts.jobs",
    "patients.jobs",
    "trying.scoring",
]


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        for module in LISTENERS:
            import_module(f"scoring.{module}")
