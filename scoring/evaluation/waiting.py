from typing import Any

from annotation.jobs.workers import alive
from annotation.models import Job, Study


def job_of(study: Study, kind: str) -> Job | None:
    """The one that somebody is waiting for, which may have failed or been cancelled."""
    return study.jobs.filter(kind=kind).exclude(state=Job.State.DONE).order_by("pk").last()


def waiting_for(study: Study, kind: str, under_way: object) -> dict[str, Any]:
    """What the template `evaluation/waiting.html` takes."""
    return {"job": job_of(study, kind), "no_worker": not alive().exists()} if under_way else {}
