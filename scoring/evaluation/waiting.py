from annotation.models import Job, Study


def job_of(study: Study, kind: str) -> Job | None:
    """The one that a page is waiting for, which may have failed or been cancelled."""
    return study.jobs.filter(kind=kind).exclude(state=Job.State.DONE).order_by("pk").last()
