import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SearchBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("initial", models.CharField(max_length=1)),
                ("last_id", models.BigIntegerField()),
                ("words", models.BinaryField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="review",
            name="annotation__study_i_506c09_idx",
        ),
        migrations.RemoveIndex(
            model_name="review",
            name="annotation__batch_i_951022_idx",
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["study", "stage", "id", "split", "gold", "prepared"], name="by_stage"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["batch", "stage", "open_seats", "study"], name="by_batch"),
        ),
        migrations.AddField(
            model_name="searchblock",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="search_blocks",
                to="annotation.study",
            ),
        ),
        migrations.AddConstraint(
            model_name="searchblock",
            constraint=models.UniqueConstraint(fields=("study", "initial", "last_id"), name="blocks_differ"),
        ),
    ]
