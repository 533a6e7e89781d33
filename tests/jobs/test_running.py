import errno
import time
from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from annotation.errors import Conflict, Forbidden, Refusal
from annotation.jobs import leases, running, workers
from annotation.jobs.actions import cancel, retry, retry_failed
from annotation.jobs.kinds import KINDS, Kind
from annotation.models import Job
from annotation.models.jobs import Worker


@pytest.fixture
def job_with(study, monkeypatch):
    def queue(step, kind="count", pace="usual", cancellable=True):
        monkeypatch.setitem(KINDS, kind, Kind("Counting sheep", pace, cancellable))
        monkeypatch.setitem(running.STEPS, kind, step)
        return running.enqueue(kind, study)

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
    assert (list(leases.take_due()), list(leases.take_due())) == ([job.pk], [])
    end_leases()
    assert list(leases.take_due()) == [job.pk]


def test_a_job_that_keeps_killing_its_worker_fails(job_with):
    def die(job):
        raise SystemExit

    job = job_with(die)
    for _ in range(running.MOST_FAILURES):
        with pytest.raises(SystemExit):
            running.run(job.pk)
        end_leases()
        assert list(leases.take_due()) == [job.pk]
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


def test_a_cancelled_job_stops_after_its_step_and_resumes_from_there(job_with, manager):
    def step(job):
        if job.done == 0:
            cancel(manager, job.pk)
        return count_to_three(job)

    job = job_with(step)
    assert after_running(job) == after_running(job) == ("cancelled", 1)
    assert list(leases.take_due()) == []
    retry(manager, job.pk)
    assert list(leases.take_due()) == [job.pk]
    assert after_running(job) == ("done", 3)
    for too_late in (cancel, retry):
        with pytest.raises(Conflict):
            too_late(manager, job.pk)


def test_a_long_step_reports_progress_and_notices_a_cancel(job_with, manager, study):
    def train(job):
        job.total = 10
        for job.done in range(10):
            with transaction.atomic():
                study.members.create(name=f"Epoch {job.done}")
                running.report(job)
            if job.done == 3:
                cancel(manager, job.pk)
        return False

    job = job_with(train, pace="long")
    assert (list(leases.take_due()), list(leases.take_due(long=True))) == ([], [job.pk])
    assert (*after_running(job), job.total) == ("cancelled", 3, 10)
    assert study.members.filter(name__startswith="Epoch").count() == 4


def test_a_step_that_outlasts_the_lease_keeps_it(transactional_db, job_with, monkeypatch):
    monkeypatch.setattr(leases, "RENEWAL_SECONDS", 0.05)

    def slow(job):
        end_leases()
        while Job.objects.get().held_until < timezone.now():
            time.sleep(0.05)
        job.result = list(leases.take_due())
        return False

    job = job_with(slow)
    assert (after_running(job), job.result) == (("done", 0), [])


def test_urgent_jobs_can_jump_the_line(job_with):
    usual, urgent = job_with(count_to_three), job_with(lambda job: False, kind="try", pace="urgent")
    running.run_urgent()
    assert dict(Job.objects.values_list("pk", "state")) == {usual.pk: "queued", urgent.pk: "done"}


def test_only_the_studys_manager_cancels_and_only_what_is_safe_to_stop(job_with, manager, cai, outsider):
    job, whole = job_with(count_to_three), job_with(count_to_three, kind="whole", cancellable=False)
    with pytest.raises(Forbidden):
        cancel(cai, job.pk)
    with pytest.raises(Refusal, match="no such job"):
        cancel(outsider, job.pk)
    with pytest.raises(Refusal, match="half changed"):
        cancel(manager, whole.pk)


@pytest.mark.parametrize(
    ("error", "said"),
    [(ValueError("it made me ill"), "ValueError"), (OSError(errno.ENOSPC, ""), "disk is full")],
)
def test_a_fault_is_named_without_quoting_a_review(job_with, caplog, error, said):
    def step(job):
        raise error

    job = job_with(step)
    assert after_running(job) == ("failed", 0)
    assert said in job.error
    assert "made me ill" not in job.error + caplog.text


def test_the_page_shows_progress_cancels_resumes_and_misses_the_worker(job_with, manager, study, page_of):
    job = job_with(count_to_three)
    Job.objects.update(done=1200, total=5000)
    page = page_of(manager)
    page.goto(reverse("jobs", args=[study.pk]))
    assert "No worker is alive" in page.inner_text("main")
    assert "1,200 of 5,000" in page.get_by_role("row", name="Counting sheep").inner_text()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Resume").click()
    page.get_by_text("Waiting", exact=True).wait_for()
    workers.beat()
    running.run(job.pk)
    page.get_by_text("Done", exact=True).wait_for()
    page.get_by_text("1 worker is alive").wait_for()
    Worker.objects.update(seen_at=timezone.now() - workers.SILENCE)
    page.get_by_text("No worker is alive").wait_for()


def test_the_page_lists_only_the_last_finished_job_of_each_kind(job_with, manager, study, client_of):
    for kind in ["add", "count", "count", "count"]:
        running.run(job_with(count_to_three, kind).pk)
    job_with(count_to_three)
    page = client_of(manager).get(reverse("jobs", args=[study.pk])).context["page"]
    assert [(job.kind, job.state) for job in page] == [
        ("count", "queued"),
        ("count", "done"),
        ("add", "done"),
    ]
