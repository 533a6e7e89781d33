from importlib import import_module

from django.apps import AppConfig

WITH_JOB_STEPS = [
    "annotation.gold.study_settings",
    "annotation.imports.jobs",
    "annotation.keeping",
    "annotation.reviews.index",
    "annotation.studies.deleting",
]


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        for module in WITH_JOB_STEPS:
            import_module(module)
