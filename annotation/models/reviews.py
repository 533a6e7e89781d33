from django.db import models
from django.db.models import Q

from annotation import identity
from annotation.models.studies import Member, Study


class Stage(models.TextChoices):
    POOL = "pool", "Not queued"
    CODING = "coding", "To code"
    DISPUTED = "disputed", "Awaiting adjudication"
    GOLD = "gold", "Gold"
    SKIPPED = "skipped", "Skipped"


class Split(models.TextChoices):
    DEVELOPMENT = "development"
    TEST = "test"


class Batch(models.Model):
    """Reviews queued for coding together, with a record of how they were chosen."""

    class Method(models.TextChoices):
        ALL = "all", "Everything imported"
        RANDOM = "random", "Random sample"
        STRATIFIED = "stratified", "Stratified sample"
        CODED_ELSEWHERE = "coded_elsewhere", "Imported codings"
        MODEL = "model", "Chosen by a model"  # no fair sample, so left out of headline figures

    study = models.ForeignKey(Study, models.PROTECT, related_name="batches")
    name = models.CharField(max_length=200)
    method = models.CharField(max_length=20, choices=Method, default=Method.ALL)
    details = models.JSONField(default=dict)  # the method's parameters
    seed = models.PositiveIntegerField(default=1)
    coders = models.PositiveSmallIntegerField(default=2)
    overlap_percent = models.PositiveSmallIntegerField(default=100)  # gets all the coders; the rest gets one
    unassisted_percent = models.PositiveSmallIntegerField(default=20)
    boundaries_locked = models.BooleanField(default=False)
    created_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    shared = models.BooleanField(default=False)  # a manager has chosen who codes it
    closed_at = models.DateTimeField(null=True)
    taken_back = models.PositiveIntegerField(default=0)  # reviews that left it before anyone began them


class Review(models.Model):
    study = models.ForeignKey(Study, models.PROTECT, related_name="reviews", db_index=False)

    # What the file said. It never changes.
    source = models.CharField(max_length=255, blank=True)  # the file's name
    source_id = models.TextField(blank=True)
    text = models.TextField()
    drug = models.TextField(blank=True)
    condition = models.TextField(blank=True)
    rating = models.FloatField(null=True)
    rating_scale = models.FloatField(null=True)  # the highest rating possible
    sections = models.JSONField(default=list)  # [{name, start, end}] when joined from several columns
    extra = models.JSONField(default=dict)  # the file's other columns

    # Derived from that by `identify`.
    key = models.CharField(max_length=32)
    text_key = models.CharField(max_length=32)
    split = models.CharField(max_length=12, choices=Split)

    # Its place in the work.
    prepared = models.BooleanField(default=False)  # it has a suggestion, so it can be coded
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="reviews", db_index=False)
    assisted = models.BooleanField(null=True)  # unknown for codings made elsewhere
    coders_needed = models.PositiveSmallIntegerField(default=0)
    questioned = models.BooleanField(default=False)  # someone has seen a scorer disagree with its gold

    # Derived from its assignments and gold by `gold.settling.settle`.
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.POOL)
    open_seats = models.PositiveSmallIntegerField(default=0)
    completed_at = models.DateTimeField(null=True)  # when it first had all its codings
    gold = models.ForeignKey("Gold", models.PROTECT, null=True, related_name="+")
    gold_stale = models.BooleanField(default=False)  # a coding changed after a person decided

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="reviews_differ")]
        indexes = [
            models.Index(fields=["study", "id"]),
            models.Index(fields=["study", "text_key"]),
            # With the last three, counting gold never reads the table.
            models.Index(fields=["study", "stage", "id", "split", "gold", "prepared"], name="by_stage"),
            models.Index(fields=["batch", "stage", "open_seats", "study"], name="by_batch"),
            models.Index(fields=["study", "gold"], condition=Q(gold__isnull=False), name="by_decision"),
            models.Index(fields=["study", "gold"], condition=Q(gold_stale=True), name="stale_gold"),
            # The key is a hash, so its order is a shuffle: half a batch is still a random sample.
            models.Index(
                fields=["study", "batch", "key"],
                condition=Q(open_seats__gt=0, prepared=True),
                name="coding_queue",
            ),
            models.Index(
                fields=["study", "stage", "batch", "key"], condition=Q(prepared=False), name="to_prepare"
            ),
        ]

    def identify(self) -> "Review":
        """Fills in the keys and the split of a new review."""
        self.key = identity.review_key(self.source_id, self.text, self.drug, self.condition)
        self.text_key = identity.text_key(self.text)
        is_test = identity.percentile(self.text_key) < self.study.test_percent
        self.split = Split.TEST if is_test else Split.DEVELOPMENT
        return self
