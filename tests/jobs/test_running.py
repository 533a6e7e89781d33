from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.errors import Refusal
from annotation.jobs import running
from annotation.jobs.actions import retry_failed
from annotation.models import Job


@pytest.fixture
def job_with(study, monkeypatch):
    def queue(step, kind="count"):
        monkeypatch.setitem(running.STEPS, kind, step)
        running.enqueue(kind, study)
        return Job.objects.get(kind=kind)

    return queue


def count_to_three(job):
    job.done += 1
    return job.done < 3


def after_running(job):
    running.run(job.pk)
    job.refresh_from_db()
    return job.state, job.done


def end_leases():
    Job.objects.update(held_until=timezone.now() - timedelta(seconds=1))


def test_a_job_that_is_delivered_twice_runs_once(job_with):
    job = job_with(count_to_three)
    assert after_running(job) == after_running(job) == ("done", 3)


def test_work_that_arrives_during_the_last_step_is_not_missed(job_with, study):
    def step(job):
        job.done += 1
        if job.done == 1:
            running.enqueue("count", study)
        return False

    assert after_running(job_with(step)) == ("done", 2)
    assert Job.objects.count() == 1


def test_a_long_job_gives_way_and_carries_on(job_with):
    long, short = job_with(count_to_three), job_with(lambda job: False, kind="short")
    assert after_running(long) == ("queued", 1)
    assert after_running(short) == ("done", 0)
    assert after_running(long) == ("done", 3)


def test_a_lost_message_is_sent_again_when_its_lease_ends(job_with):
    job = job_with(count_to_three)
    assert (running.take_due(), running.take_due()) == ([job.pk], [])
    end_leases()
    assert running.take_due() == [job.pk]


def test_a_job_that_keeps_killing_its_worker_fails(job_with):
    def die(job):
        raise SystemExit

    job = job_with(die)
    for _ in range(running.MOST_FAILURES):
        with pytest.raises(SystemExit):
            running.run(job.pk)
        end_leases()
        assert running.take_due() == [job.pk]
    assert after_running(job) == ("failed", 0)


def test_a_failure_is_shown_to_the_manager_who_can_try_again(job_with, manager, study, client_of):
    def refuse(job):
        raise Refusal("The model is missing.")

    job = job_with(refuse)
    running.run(job.pk)
    assert "The model is missing." in client_of(manager).get(study.get_absolute_url()).text
    running.STEPS["count"] = count_to_three
    retry_failed(manager)
    assert after_running(job) == ("done", 3)
