import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("base", models.CharField(default="rules", max_length=10)),
                ("edits", models.TextField(default="[]")),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FactMining",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("combination", models.CharField(default="agreeing", max_length=20)),
                ("mined_at", models.DateTimeField(null=True)),
                ("reviews", models.PositiveIntegerField(default=0)),
                ("corpus", models.JSONField(default=dict)),
                ("results", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="InducedLexicon",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("source", models.CharField(default="both", max_length=10)),
                ("entries", models.TextField(default="[]")),
                ("standings", models.TextField(default="[]")),
            ],
        ),
        migrations.CreateModel(
            name="Parse",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="parse",
                        serialize=False,
                        to="annotation.review",
                    ),
                ),
                ("data", models.BinaryField(null=True)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="SuggestionSource",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="suggestion_source",
                        serialize=False,
                        to="annotation.review",
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Thesaurus",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("synsets", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="AmbiguousConcept",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("change", models.CharField(max_length=6)),
                ("entity", models.TextField()),
                ("found_by", models.JSONField()),
                ("positive", models.PositiveIntegerField()),
                ("negative", models.PositiveIntegerField()),
                ("situations", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="ambiguous_concepts",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Digest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("version", models.CharField(blank=True, max_length=100)),
                ("last_gold", models.PositiveBigIntegerField()),
                ("last_review", models.PositiveBigIntegerField(default=0)),
                ("unreadable", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="digests",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Disagreement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("polarity", "Polarity"), ("aspect", "Aspect"), ("boundary", "Boundaries")],
                        default="polarity",
                        max_length=10,
                    ),
                ),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("returned", "Returned"),
                            ("fixed", "Fixed"),
                            ("gold_changed", "Gold changed"),
                        ],
                        default="open",
                        max_length=12,
                    ),
                ),
                ("hidden", models.BooleanField(default=False)),
                ("first_version", models.PositiveIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expected", models.CharField(max_length=100)),
                ("predicted", models.CharField(blank=True, max_length=100)),
                ("value", models.FloatField(null=True)),
                ("error", models.TextField(blank=True)),
                ("packed_trace", models.BinaryField(null=True)),
                ("rule", models.CharField(blank=True, max_length=100)),
                ("word", models.CharField(blank=True, max_length=100)),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "suggested_cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("inference", "Inference"),
                            ("system", "System"),
                            ("lexicon", "Lexicon"),
                            ("context", "Context"),
                            ("user_text", "User text"),
                            ("concept_tagging", "Concept tagging"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("inference", "Inference"),
                            ("system", "System"),
                            ("lexicon", "Lexicon"),
                            ("context", "Context"),
                            ("user_text", "User text"),
                            ("concept_tagging", "Concept tagging"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="disagreements",
                        to="annotation.gold",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="disagreements",
                        to="annotation.review",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="disagreements",
                        to="annotation.study",
                    ),
                ),
                (
                    "tagged_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DrugDigest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("generic", models.TextField()),
                ("reviews", models.PositiveIntegerField(null=True)),
                ("names", models.JSONField(default=list)),
                ("words", models.JSONField(default=dict)),
                ("totals", models.JSONField(default=dict)),
                (
                    "digest",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drugs",
                        to="scoring.digest",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DrugFact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "base",
                    models.CharField(choices=[("labels", "Labels"), ("reviews", "Reviews")], max_length=7),
                ),
                ("verb", models.CharField(max_length=30)),
                ("change", models.CharField(max_length=6)),
                ("sign", models.SmallIntegerField()),
                ("support", models.PositiveIntegerField()),
                ("against", models.PositiveIntegerField()),
                ("drug", models.TextField()),
                ("entity", models.TextField()),
                ("type", models.TextField()),
                ("group", models.CharField(max_length=10)),
                ("basis", models.TextField()),
                ("wording", models.TextField(blank=True)),
                ("places", models.JSONField(default=list)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DrugFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("kind", models.CharField(max_length=30)),
                ("drugs", models.PositiveIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("loaded_at", models.DateTimeField(auto_now_add=True)),
                ("listings", models.BinaryField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drug_files",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("version", "This study’s rules"),
                            ("shipped", "Built in"),
                            ("learned", "Learned"),
                            ("uploaded", "Uploaded"),
                            ("suggested", "Suggestions"),
                        ],
                        max_length=10,
                    ),
                ),
                ("about", models.TextField(blank=True)),
                ("version", models.CharField(blank=True, max_length=100)),
                ("number", models.PositiveIntegerField(null=True)),
                ("questions", models.JSONField(default=list)),
                ("ready", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entrants",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("clauses", models.JSONField()),
                (
                    "gold",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.gold",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.review"
                    ),
                ),
                (
                    "entrant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="answers",
                        to="scoring.entrant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "split",
                    models.CharField(
                        choices=[("development", "Development"), ("test", "Test")], max_length=12
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True)),
                ("scorers", models.JSONField()),
                ("gold_ids", models.JSONField(null=True)),
                ("basis", models.JSONField(default=dict)),
                ("outdated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished", models.BooleanField(default=False)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="evaluations",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("learning_curve", "Curve"), ("cross_validation", "Papers")], max_length=20
                    ),
                ),
                ("content", models.JSONField()),
                ("gold_mark", models.CharField(max_length=60)),
                ("made_at", models.DateTimeField(auto_now=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="experiments",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FactPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "base",
                    models.CharField(choices=[("labels", "Labels"), ("reviews", "Reviews")], max_length=7),
                ),
                ("verb", models.CharField(max_length=30)),
                ("change", models.CharField(max_length=6)),
                ("sign", models.SmallIntegerField()),
                ("support", models.PositiveIntegerField()),
                ("against", models.PositiveIntegerField()),
                ("level", models.CharField(max_length=6)),
                ("affected", models.TextField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mined",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("miner", models.CharField(max_length=20)),
                ("proposals", models.BinaryField()),
                ("about", models.TextField(blank=True)),
                ("mined_at", models.DateTimeField(auto_now=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mined",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rejection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("proposal_id", models.CharField(max_length=20)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rejections",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("signature", models.CharField(max_length=64)),
                ("summary", models.JSONField()),
                ("detail", models.JSONField()),
                ("against", models.JSONField(default=dict)),
                ("marks", models.BinaryField(null=True)),
                (
                    "evaluation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="scoring.evaluation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewDigest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text_key", models.CharField(max_length=32)),
                (
                    "source",
                    models.CharField(
                        choices=[("gold", "Gold"), ("chosen", "Chosen"), ("scorer", "Scorer")], max_length=6
                    ),
                ),
                ("topics", models.TextField()),
                ("clauses", models.JSONField()),
                (
                    "drug",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="texts",
                        to="scoring.drugdigest",
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.review"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RuleSetVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("base", models.CharField(default="rules", max_length=10)),
                ("edits", models.TextField(default="[]")),
                ("number", models.PositiveIntegerField()),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.member"
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rule_set_versions",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RuleTable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("gold_ids", models.JSONField()),
                ("counts", models.JSONField(default=dict)),
                ("position", models.PositiveIntegerField(default=0)),
                ("steps", models.PositiveIntegerField()),
                ("outdated", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rule_table",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shelf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("stamp", models.CharField(max_length=50)),
                ("key", models.CharField(max_length=40)),
                ("data", models.BinaryField()),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="shelves",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyDrug",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("generic", models.TextField()),
                ("classes", models.JSONField(default=list)),
                ("labelled", models.BooleanField()),
                ("read_from", models.CharField(max_length=64)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="drugs",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("learner", models.CharField(max_length=60)),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[("storing", "Storing"), ("ready", "Ready"), ("deleted", "Deleted")],
                        default="storing",
                        max_length=10,
                    ),
                ),
                ("encoder", models.CharField(blank=True, max_length=200)),
                ("fingerprint", models.CharField(max_length=12)),
                ("size", models.PositiveBigIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("review_ids", models.JSONField()),
                ("reviews", models.PositiveIntegerField()),
                ("clauses", models.PositiveIntegerField()),
                ("gold_mark", models.CharField(max_length=60)),
                ("figures", models.JSONField(default=list)),
                ("skipped", models.JSONField(default=list)),
                ("own_figure", models.FloatField(null=True)),
                ("rules_figure", models.FloatField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trained_models",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Suggester",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.member"
                    ),
                ),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="suggester",
                        to="annotation.study",
                    ),
                ),
                (
                    "aspects",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.trainedmodel",
                    ),
                ),
                (
                    "boundaries",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.trainedmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="pieces",
                        to="scoring.trainedmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Doubt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveIntegerField()),
                ("question", models.TextField()),
                ("answer", models.JSONField()),
                ("chance", models.FloatField()),
                (
                    "gold",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.gold"
                    ),
                ),
                (
                    "review",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotation.review"
                    ),
                ),
                (
                    "model",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="doubts",
                        to="scoring.trainedmodel",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("returned", "Returned"),
                            ("fixed", "Fixed"),
                            ("gold_changed", "Gold changed"),
                        ],
                        max_length=12,
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                (
                    "disagreement",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="turns",
                        to="scoring.disagreement",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="comparison",
                        serialize=False,
                        to="annotation.review",
                    ),
                ),
                ("pending", models.BooleanField(default=True)),
                ("scorer_version", models.CharField(blank=True, max_length=64)),
                ("tagger_version", models.CharField(blank=True, max_length=64)),
                ("clauses", models.PositiveIntegerField(default=0)),
                ("matched", models.PositiveIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comparisons",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("pending", True)), fields=["study", "review"], name="to_score"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="digest",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished", False)), fields=("study",), name="one_digest_at_a_time"
            ),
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
                ],
                name="disagreements_listed",
            ),
        ),
        migrations.AddConstraint(
            model_name="disagreement",
            constraint=models.UniqueConstraint(
                fields=("review", "kind", "start", "end"), name="disagreements_differ"
            ),
        ),
        migrations.AddIndex(
            model_name="drugdigest",
            index=models.Index(fields=["digest", "-reviews", "id"], name="scoring_dru_digest__0eccd0_idx"),
        ),
        migrations.AddIndex(
            model_name="drugfact",
            index=models.Index(fields=["study", "base", "-support", "id"], name="facts_by_support"),
        ),
        migrations.AddIndex(
            model_name="drugfact",
            index=models.Index(fields=["study", "drug"], name="facts_by_drug"),
        ),
        migrations.AddConstraint(
            model_name="drugfile",
            constraint=models.UniqueConstraint(fields=("study", "digest"), name="drug_file_loaded_once"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="entrant_names_differ"),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(fields=("entrant", "review"), name="one_answer_each"),
        ),
        migrations.AddConstraint(
            model_name="evaluation",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="test_evaluations_differ"),
        ),
        migrations.AddConstraint(
            model_name="evaluation",
            constraint=models.CheckConstraint(
                condition=models.Q(("split", "development"), ("number__isnull", False), _connector="OR"),
                name="tests_are_counted",
            ),
        ),
        migrations.AddConstraint(
            model_name="experiment",
            constraint=models.UniqueConstraint(fields=("study", "kind"), name="one_experiment_each"),
        ),
        migrations.AddIndex(
            model_name="factpattern",
            index=models.Index(fields=["study", "base", "-support", "id"], name="patterns_by_support"),
        ),
        migrations.AddConstraint(
            model_name="mined",
            constraint=models.UniqueConstraint(fields=("study", "miner"), name="one_result_for_each_miner"),
        ),
        migrations.AddConstraint(
            model_name="rejection",
            constraint=models.UniqueConstraint(fields=("study", "proposal_id"), name="rejected_once"),
        ),
        migrations.AddConstraint(
            model_name="result",
            constraint=models.UniqueConstraint(fields=("evaluation", "name"), name="one_result_each"),
        ),
        migrations.AddConstraint(
            model_name="reviewdigest",
            constraint=models.UniqueConstraint(fields=("drug", "text_key"), name="a_text_counts_once"),
        ),
        migrations.AddConstraint(
            model_name="rulesetversion",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="rule_set_numbers_differ"),
        ),
        migrations.AddConstraint(
            model_name="shelf",
            constraint=models.UniqueConstraint(
                fields=("study", "key", "number", "stamp"), name="shelves_differ"
            ),
        ),
        migrations.AddConstraint(
            model_name="trainedmodel",
            constraint=models.UniqueConstraint(
                fields=("study", "learner", "number"), name="model_versions_differ"
            ),
        ),
    ]
