from django.db import models

from annotation.jobs.kinds import KINDS
from annotation.models.studies import Study


class Job(models.Model):
    """Work for the Celery workers. This row is the truth; the broker carries only its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    study = models.ForeignKey(Study, models.PROTECT, null=True, related_name="jobs")
    kind = models.CharField(max_length=30)
    params = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(null=True)  # what `done` will reach, where that is known
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    requests = models.PositiveIntegerField(default=1)  # rises when more work arrives before it ends
    turn = models.PositiveIntegerField(default=0)  # rises with each claim, so an ousted worker can tell
    failures = models.PositiveSmallIntegerField(default=0)  # claims since the last step that ended
    # Until then the job is in a broker's or a worker's hands. After it, it is sent again.
    held_until = models.DateTimeField(null=True)
    holder = models.CharField(max_length=300, default="", db_default="")  # the process that last claimed it
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    @property
    def title(self) -> str:
        title = KINDS[self.kind].title if self.kind in KINDS else self.kind
        shares = self.params.get("shares", 1)  # of work that is split between processes
        return f"{title}, part {self.params['share'] + 1} of {shares}" if shares > 1 else title

    @property
    def unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def can_cancel(self) -> bool:
        return self.unfinished and (self.kind not in KINDS or KINDS[self.kind].cancellable)

    @property
    def can_retry(self) -> bool:
        return self.state in STOPPED


UNFINISHED = [Job.State.QUEUED, Job.State.RUNNING]
STOPPED = [Job.State.FAILED, Job.State.CANCELLED]


class Worker(models.Model):
    """A worker's sign of life."""

    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()
