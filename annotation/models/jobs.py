from django.db import models

from annotation.models.studies import Study


class Job(models.Model):
    """Work for the Celery workers. This row is the truth; the broker carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="jobs")
    kind = models.CharField(max_length=30)
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveIntegerField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    requests = models.PositiveIntegerField(default=1)  # rises when more work arrives before it ends
    turn = models.PositiveIntegerField(default=0)  # rises with each claim, so an ousted worker can tell
    failures = models.PositiveSmallIntegerField(default=0)  # claims since the last step that ended
    # Until then the job is in a broker's or a worker's hands. After it, it is sent again.
    held_until = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
