from typing import Any

from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from annotation.models.studies import Member, SchemeVersion, Study


class Release(models.Model):
    """A named snapshot of gold that a paper can cite. Only an erasure changes it, as a new revision."""

    study = models.ForeignKey(Study, models.PROTECT, related_name="releases")
    name = models.CharField(max_length=80)
    description = models.TextField(blank=True)
    options = models.JSONField()
    card = models.JSONField()  # the facts of its data card, as they stood
    revision = models.PositiveIntegerField(default=1)
    checksum = models.CharField(max_length=64)
    scheme_version = models.ForeignKey(SchemeVersion, models.PROTECT, related_name="+")
    made_by = models.ForeignKey(Member, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint("study", Lower("name"), name="release_names_differ")]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A release never changes.")
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.study_id, self.pk])


class ReleaseFile(models.Model):
    """One of a release's files, gzipped and without the texts, which are stored once in the reviews."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="files")
    name = models.CharField(max_length=30)
    content = models.BinaryField()
    sha256 = models.CharField(max_length=64)  # of the file as it is downloaded
