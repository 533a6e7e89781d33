"""A team does things to a study in random order, through the same actions as the pages.

WORKFLOW_RUNS=100 makes it a long search.
"""

import json
import os
from contextlib import contextmanager, suppress
from datetime import timedelta
from uuid import uuid4

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec.structs import replace

from annotation.batches import actions as batches
from annotation.batches.sharing import people, reassign, share_out
from annotation.clauses import cut, span
from annotation.coding import actions as coding
from annotation.coding.blindness import expose
from annotation.coding.claims import claim
from annotation.coding.shown import boundaries_locked, standing_clauses
from annotation.coding.waiting import why_empty
from annotation.errors import Refusal
from annotation.exports.formats import export
from annotation.exports.snapshots import What, take
from annotation.gold import deciding, examples, small_teams
from annotation.jobs.running import run_pending
from annotation.members import actions as members
from annotation.models import Assignment, Batch, Job, Policy, Role, Stage, Study
from annotation.releases.making import make_release
from annotation.releases.options import Options
from annotation.scheme import Label, Question
from annotation.schemes.actions import edit
from annotation.studies.actions import create_study
from annotation.training import actions as training
from tests.gold.making import configure, decide
from tests.imports.files import add_codings_file, add_review_file
from tests.making import add_member
from tests.routing.working import fresh
from tests.workflow import invariants

State = Assignment.State
TEXTS = [f"It helps but I woke {number} times. Still tired." for number in range(8)]
PAGES = """study agreement agreement_labels agreement_boundaries agreement_coders agreement_trends
    agreement_report
    agreement_matrix adjudication decisions batches dashboard suggestion_accuracy training
    study_settings disagreements export""".split()  # noqa: SIM905

picks = st.integers(0, 59)
# Mostly the same, so that coders sometimes agree.
readings = st.sampled_from([(0, True)] * 3 + [(1, True), (2, True), (0, False)])
shifts = st.lists(st.tuples(picks, readings), min_size=4, max_size=8)


def one_of(rows, pick):
    rows = list(rows.order_by("pk"))
    if not rows:
        raise Refusal("There is nothing to do that to.")
    return rows[pick % len(rows)]


def clauses_for(text, scheme, reading, spans=None):
    """Readings differ in where they split, or in their answer to the last question."""
    choice, split = reading
    given = {}
    for question in scheme.asked:
        offered = [label.value for label in question.labels if not label.retired]
        value = offered[choice % len(offered) if question == scheme.asked[-1] else 0]
        given[question.name] = [value] if question.kind == "several" else value
    spans = spans or cut(text, [text.index("but")] if split else [])
    return [{"start": start, "end": end, **given} for start, end in spans]


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.undo = transaction.atomic()
        self.undo.__enter__()
        self.mia = create_study(User.objects.create_superuser("mia"), Study(name="Sleep aids"))
        add_member(self.mia.study, "ada", Role.ADJUDICATOR)
        for name in ["cai", "cleo", "cora"]:
            add_member(self.mia.study, name)
        self.history = set()

    @contextmanager
    def request(self):
        """Gives the manager, newly loaded. A refusal is an answer too, and the workers then catch up."""
        with suppress(Refusal), transaction.atomic():
            yield fresh(self.mia)
        run_pending(self.mia.study)

    def person(self, pick):
        return fresh(one_of(people(self.mia.study), pick))

    def next_for(self, coder):
        """The review on the coder's screen, if any, in a list."""
        before = set(coder.assignments.filter(state=State.CLAIMED))
        held = claim(coder)
        assert 0 < len(held) <= 2 or why_empty(coder).reason
        for assignment in set(held) - before:
            invariants.there_was_room_for(assignment)
        return held[:1]

    def submit(self, assignment, reading):
        coder, review = fresh(assignment.coder), assignment.review
        version = coder.study.scheme_version
        spans = boundaries_locked(review) and list(map(span, standing_clauses(assignment, version.scheme)))
        clauses = clauses_for(review.text, version.scheme, reading, spans)
        work = coding.Submission(coder.pk, version.pk, assignment.revision, 5, clauses, uuid4())
        assert coding.submit(coder, assignment.pk, work).latest.clauses == clauses

    @initialize(
        policy=st.sampled_from(Policy), gold=st.integers(0, 3), checks=st.sampled_from([0, 50]), turns=shifts
    )
    def begin(self, policy, gold, checks, turns):
        self.change_settings(policy, 2, consensus=False)
        self.import_reviews(0, 6, queue=True)
        for pick in range(gold):
            self.import_coding(pick, "gold", (0, True))
        self.set_up_training(0, checks)
        self.code(turns)

    @rule(first=st.integers(0, 7), count=st.integers(1, 4), queue=st.booleans())
    def import_reviews(self, first, count, queue):
        with self.request() as manager:
            add_review_file(manager, "\n".join(["review", *TEXTS[first:][:count]]), queue_for_coding=queue)

    @rule(pick=picks, coder=st.sampled_from(["gold", "ana", "bo", "cai"]), reading=readings)
    def import_coding(self, pick, coder, reading):
        with self.request() as manager:
            text = TEXTS[pick % len(TEXTS)]
            line = {"coder": coder, "text": text, "clauses": clauses_for(text, manager.study.scheme, reading)}
            add_codings_file(manager, line, as_gold=coder == "gold")

    @rule(who=picks)
    def claim(self, who):
        with self.request():
            self.next_for(self.person(who))

    @rule(turns=shifts)
    def code(self, turns):
        for who, reading in turns:
            with self.request():
                for assignment in self.next_for(self.person(who)):
                    self.submit(assignment, reading)

    @rule(pick=picks, reading=readings)
    def revise_or_submit_late(self, pick, reading):
        with self.request():
            shown = Assignment.objects.filter(coder__user__isnull=False).exclude(state=State.RESERVED)
            self.submit(one_of(shown, pick), reading)

    @rule(who=picks)
    def skip(self, who):
        with self.request():
            coder = self.person(who)
            for held in self.next_for(coder):
                coding.skip(coder, held.pk, coding.Skip(coder.pk, 0, held.revision, 1, "Spam"))

    @rule(days=st.sampled_from([1, 20]))
    def time_passes(self, days):
        due = Assignment.objects.filter(expires_at__lt=timezone.now() + timedelta(days=days))
        due.update(expires_at=timezone.now() - timedelta(minutes=1))

    @rule(who=picks, pick=picks)
    def show_labels(self, who, pick):
        with self.request() as manager:
            expose(self.person(who), [one_of(manager.study.reviews, pick).text_key])

    @rule(who=picks)
    def remove(self, who):
        with self.request() as manager:
            members.remove(manager, self.person(who))

    @rule(name=st.sampled_from(["cai", "cleo", "col", "ana"]))
    def join(self, name):
        with self.request() as manager:
            members.accept(User.objects.get_or_create(username=name)[0], members.invite(manager, Role.CODER))

    @rule(
        size=st.integers(1, 3),
        coders=st.integers(1, 3),
        overlap=st.sampled_from([100, 50]),
        locked=st.booleans(),
    )
    def draw(self, size, coders, overlap, locked):
        with self.request() as manager:
            name = f"Sample {Batch.objects.count()}"
            batch = Batch(name=name, coders=coders, overlap_percent=overlap, boundaries_locked=locked)
            batches.draw_batch(manager, batch, batches.Draw(size, take_back=True))

    @rule(pick=picks, size=st.integers(0, 5))
    def share(self, pick, size):
        with self.request() as manager:
            share_out(manager, one_of(manager.study.batches, pick), list(people(manager.study)[:size]))

    @rule(pick=picks)
    def close(self, pick):
        with self.request() as manager:
            batches.close(manager, one_of(manager.study.batches, pick))

    @rule(who=picks, to=st.none() | picks)
    def reassign(self, who, to):
        with self.request() as manager:
            reassign(manager, self.person(who).assignments.all(), None if to is None else self.person(to))

    @rule(policy=st.sampled_from(Policy), coders=st.integers(1, 3), consensus=st.booleans())
    def change_settings(self, policy, coders, consensus):
        with self.request() as manager:
            coders = 1 if policy == Policy.SINGLE else coders
            configure(
                manager, withdraw_gold=True, policy=policy, coders_per_review=coders, consensus=consensus
            )

    @rule(who=st.sampled_from(["ada", "mia"]), pick=picks, reading=readings)
    def decide(self, who, pick, reading):
        with self.request() as manager:
            study = manager.study
            review = one_of(
                study.reviews.filter(stage=Stage.DISPUTED) | study.reviews.filter(gold_stale=True), pick
            )
            adjudicator = study.members.get(user__username=who)
            decide(adjudicator, review, clauses_for(review.text, study.scheme, reading))
            assert study.consensus or not review.codings.filter(coder__name=who).exists()

    @rule()
    def make_do(self):
        with self.request() as manager:
            small_teams.make_do(manager)

    @rule(pick=picks)
    def reopen(self, pick):
        with self.request() as manager:
            deciding.reopen(manager, one_of(manager.study.reviews.filter(stage=Stage.GOLD), pick).pk)

    @rule(pick=picks)
    def make_an_example(self, pick):
        with self.request() as manager:
            review = one_of(manager.study.reviews.filter(stage=Stage.GOLD), pick)
            examples.add(manager, review.pk, *span(review.gold.clauses[0]))

    @rule(change=st.sampled_from(["add", "question", "label"]), pick=picks)
    def edit_the_codebook(self, change, pick):
        """Adds a question, or retires a question or a label, or brings one back."""
        with self.request() as manager:
            version = manager.study.scheme_version
            questions = list(version.scheme.questions)
            question = questions[at := -1 - pick % len(questions)]
            if change == "add":
                labels = (Label("", "Dose"), Label("", "Time"))
                questions.append(Question("", f"Topic {version.number}", labels, "several"))
            elif change == "question":
                questions[at] = replace(question, retired=not question.retired)
            else:
                first, *rest = question.labels
                questions[at] = replace(question, labels=(replace(first, retired=not first.retired), *rest))
            edit(manager, replace(version.scheme, questions=tuple(questions)), based_on=version.number)

    @rule(reviews=st.integers(0, 2), checks=st.sampled_from([0, 50]))
    def set_up_training(self, reviews, checks):
        with self.request() as manager:
            training.set_up(manager, training_reviews=reviews, pass_percent=80, check_percent=checks)

    @rule(who=picks, action=st.sampled_from([training.excuse, training.retrain, None]))
    def move_through_training(self, who, action):
        with self.request() as manager:
            action(manager, self.person(who)) if action else training.try_again(self.person(who))

    @invariant()
    def all_is_well(self):
        study = Study.objects.get()
        before, self.history = self.history, invariants.history(study)
        assert before <= self.history
        assert not list(study.jobs.filter(state=Job.State.FAILED).values_list("error"))
        for check in invariants.ALWAYS:
            check(study)

    def everything_can_be_read(self):
        manager, client = fresh(self.mia), Client()
        client.force_login(manager.user)
        for name in PAGES:
            assert client.get(reverse(name, args=[manager.study_id])).status_code in (200, 405), name
        for review in manager.study.reviews.exclude(completed_at=None):
            for name in ["review", "adjudicate"]:
                assert client.get(reverse(name, args=[manager.study_id, review.pk])).status_code < 500
        files = {
            (what, format): b"".join(export(manager, take(manager.study, what), format))
            for what in What
            for format in ("jsonl", "csv", "labelstudio", "doccano")
        }
        gold = manager.study.reviews.filter(stage=Stage.GOLD).order_by("pk")
        lines = map(json.loads, files[What.GOLD, "jsonl"].splitlines())
        assert [line["clauses"] for line in lines] == [review.gold.clauses for review in gold]
        if gold:
            make_release(manager, "Final", Options(raw_labels=True), override="A test")

    def the_work_can_be_finished(self):
        self.set_up_training(0, 0)
        while True:
            self.time_passes(20)
            team = [fresh(person) for person in people(self.mia.study)]
            if not (held := next(filter(None, map(self.next_for, team)), None)):
                break
            self.submit(held[0], (0, True))
        invariants.nothing_is_stranded(self.mia.study, team)
        self.make_do()
        begun = Assignment.objects.counted().filter(review__stage=Stage.CODING)
        assert not begun.exists()

    def teardown(self):
        try:
            if self.history:
                with transaction.atomic():
                    self.everything_can_be_read()
                    transaction.set_rollback(True)  # reading labels takes the manager off those reviews
                self.the_work_can_be_finished()
                self.all_is_well()
        finally:
            transaction.set_rollback(True)
            self.undo.__exit__(None, None, None)


def test_no_order_of_actions_breaks_a_study(db):
    run_state_machine_as_test(
        Team,
        settings=settings(
            max_examples=int(os.environ.get("WORKFLOW_RUNS", "6")),
            stateful_step_count=30,
            phases=[Phase.generate],  # shrinking would take many minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
