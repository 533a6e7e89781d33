from annotation.models import Job, Member, Role


def retry_failed(actor: Member) -> None:
    actor.require(Role.MANAGER)
    actor.study.jobs.filter(state=Job.State.FAILED).update(state=Job.State.QUEUED, failures=0, error="")
