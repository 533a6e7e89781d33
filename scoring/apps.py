from importlib import import_module

from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "scoring"

    def ready(self) -> None:
        # Importing these registers their job steps and signal receivers.
        for module in ("preparation", "disagreements.finding", "trying.scoring"):
            import_module(f"scoring.{module}")
