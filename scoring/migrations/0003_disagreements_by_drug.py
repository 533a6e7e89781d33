from collections import defaultdict
from typing import Any

from django.db import migrations, models

from annotation.chunks import chunks
from scoring.models.disagreements import subject_of


def fill_in(apps: Any, _: object) -> None:
    rows, alike = apps.get_model("scoring", "Disagreement").objects, defaultdict(list)
    for pk, drug, condition in rows.values_list("pk", "review__drug", "review__condition"):
        alike[subject_of(drug, condition)].append(pk)
    for about, ids in alike.items():
        for chunk in chunks(ids):
            rows.filter(pk__in=chunk).update(about=about)


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0002_dismissals_and_paired_tests"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="disagreement",
            name="disagreements_listed",
        ),
        migrations.AddField(
            model_name="disagreement",
            name="about",
            field=models.CharField(default="", max_length=200),
        ),
        migrations.AddIndex(
            model_name="disagreement",
            index=models.Index(
                fields=[
                    "study",
                    "kind",
                    "state",
                    "id",
                    "expected",
                    "predicted",
                    "rule",
                    "word",
                    "cause",
                    "suggested_cause",
                    "hidden",
                    "about",
                ],
                name="disagreements_listed",
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
