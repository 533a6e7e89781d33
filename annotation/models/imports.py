import uuid

from django.db import models
from django.urls import reverse

from annotation.models.jobs import Job
from annotation.models.studies import Member, Study

JOB = "import"  # the kind of job that a large import is


class Import(models.Model):
    """A file brought into a study, and the report on it."""

    class Kind(models.TextChoices):
        REVIEWS = "reviews", "Reviews"
        CODINGS = "codings", "Codings"
        GOLD = "gold", "Gold"

    study = models.ForeignKey(Study, models.PROTECT, related_name="imports")
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    file_name = models.CharField(max_length=255)
    kind = models.CharField(max_length=10, choices=Kind)
    rows = models.PositiveIntegerField()  # in the file
    added = models.PositiveIntegerField(default=0)  # of its kind
    skipped = models.JSONField(default=dict)  # how many rows, by reason
    notes = models.JSONField(default=list)  # sentences on how it was read and what followed
    progress = models.JSONField(default=dict)  # what one step of the import leaves for the next
    finished = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def get_absolute_url(self) -> str:
        return reverse("import_report", args=[self.study_id, self.pk])

    @property
    def job(self) -> Job | None:
        return Job.objects.filter(study=self.study_id, kind=JOB, params={"report": self.pk}).last()

    @property
    def skipped_count(self) -> int:
        return sum(self.skipped.values())

    @property
    def summary(self) -> str:
        if not self.finished:
            return f"The import of “{self.file_name}” has not finished."
        if not self.added:
            return f"Nothing was added from “{self.file_name}”: every row is already here, or was skipped."
        noun = {"reviews": "review", "codings": "coding", "gold": "gold review"}[self.kind]
        return f"Added {self.added:,} {noun}{'' if self.added == 1 else 's'} from “{self.file_name}”."


class SkippedRow(models.Model):
    """A row that added nothing. A text that the study has is referred to, not stored again."""

    of = models.ForeignKey(Import, models.PROTECT, related_name="skipped_rows")
    place = models.CharField(max_length=30)
    reason = models.TextField()
    review_key = models.CharField(max_length=32, blank=True)
    cells = models.JSONField()  # [[column, cell]], since not every database keeps the order of keys


class Upload(models.Model):
    """A file that waits to be imported."""

    token = models.UUIDField(default=uuid.uuid4, unique=True)
    by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField(default=0)
    report = models.OneToOneField(Import, models.PROTECT, null=True, related_name="+")  # once it is a job's
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def is_being_imported(self) -> bool:
        report = self.report
        return bool(report and (report.rows or (report.job and report.job.unfinished)))


class UploadPart(models.Model):
    upload = models.ForeignKey(Upload, models.PROTECT, related_name="parts", db_index=False)
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="upload_parts_differ")]


class Portion(models.Model):
    """Rows of a large file that have been checked, and wait to be stored."""

    of = models.ForeignKey(Import, models.PROTECT, related_name="portions")
    content = models.BinaryField()
