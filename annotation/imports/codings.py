"""Storing a file's codings, as its coders' work or as gold."""

from collections.abc import Iterable

from annotation.batches.queueing import SHOWN
from annotation.clauses import Clause
from annotation.coding.blindness import expose
from annotation.coding.recording import record as record_codings
from annotation.coding.turns import take_turn
from annotation.files.reviews import Record
from annotation.gold.settling import lock, settle
from annotation.imports import reports
from annotation.imports.planning import Planned, content_of, plan
from annotation.imports.reading import Reading
from annotation.imports.reports import ALREADY_HERE
from annotation.imports.schemes import scheme_of
from annotation.imports.storing import Store
from annotation.models import Assignment, Batch, Coding, Gold, Import, Member, Review, Role
from annotation.studies.actions import operator_of

CODED_HERE = "The member of that name has coded this review here"


def import_codings(actor: Member, reading: Reading, *, as_gold: bool = False) -> Import:
    """Adds the codings that the study lacks, and their reviews. One that has changed is a new revision."""
    actor.require(Role.MANAGER)
    return _store(actor, reading, plan(actor.study, actor.study.scheme, reading, as_gold=as_gold), as_gold)


def import_codings_as_new_study(name: str, reading: Reading, *, as_gold: bool = False) -> Import:
    """The study takes its scheme from the file, and is not made if the file is refused."""
    scheme = scheme_of(reading.records())
    planned = plan(None, scheme, reading, as_gold=as_gold)
    return _store(operator_of(name, create_with=scheme), reading, planned, as_gold)


def _store(actor: Member, reading: Reading, planned: Iterable[Planned], as_gold: bool) -> Import:
    report = reports.new(actor, reading, Import.Kind.GOLD if as_gold else Import.Kind.CODINGS)
    return CodingsStore.store_all(report, planned)


class CodingsStore(Store):
    PIECE = 15

    def __init__(self, report: Import, chunk: list[Planned]) -> None:
        super().__init__(report, chunk)
        self.as_gold = report.kind == Import.Kind.GOLD
        members = list(self.study.members.all())
        self.imported = {each.name.casefold(): each for each in members if each.kind == Member.Kind.IMPORTED}
        self.people = {each.name.casefold(): each for each in members if each.kind == Member.Kind.PERSON}

    def add(self) -> tuple[int, list[Planned]]:
        take_turn(self.actor)  # codings change reviews that coders are being given
        wanted = {self.chunk[at].review_key for at in self.reviews}
        new = self.add_missing([review for review in self.reviews.values() if review.key in wanted])
        self.count("new reviews", len(new))
        ids = list(self.study.reviews.filter(key__in=wanted).values_list("pk", flat=True))
        reviews = {review.key: review for review in lock(ids)}
        current = self._current(list(reviews.values()))

        skips, fresh = [], []
        for entry, key, skip in self.chunk:
            if isinstance(entry.read, Record) and not skip:
                skip = self._reason_to_skip(entry.read, reviews[key], current)
                if not skip:
                    fresh.append((entry.read, reviews[key]))
            if skip:
                skips.append(Planned(entry, key, skip))
        if fresh:
            self._take_in([review.pk for _, review in fresh])
            (self._add_gold if self.as_gold else self._add_codings)(fresh)
        if self.actor.kind == Member.Kind.PERSON:  # who has the file has its labels
            expose(self.actor, (review.text_key for _, review in fresh))
        return len(fresh), skips

    @classmethod
    def finish(cls, report: Import) -> Import:
        counts = {
            "Reviews that were new to the study": report.progress["new reviews"],
            "Earlier versions replaced, and kept in the history": report.progress.get("revised", 0),
        }
        return reports.finish(report, counts)

    def _current(self, reviews: list[Review]) -> dict[tuple[int, int | None], list[Clause]]:
        """The clauses in force, by review and coder. Gold has no coder."""
        if self.as_gold:
            gold = Gold.objects.filter(pk__in=[review.gold_id for review in reviews if review.gold_id])
            return {(review, None): clauses for review, clauses in gold.values_list("review", "clauses")}
        coded = Assignment.objects.filter(review__in=reviews, latest__isnull=False)
        rows = coded.values_list("review", "coder", "latest__clauses")
        return {(review, coder): clauses for review, coder, clauses in rows}

    def _reason_to_skip(
        self, record: Record, review: Review, current: dict[tuple[int, int | None], list[Clause]]
    ) -> str:
        earlier = current.get((review.pk, None))
        if not self.as_gold:
            person, coder = (members.get(record.coder.casefold()) for members in (self.people, self.imported))
            if person and (review.pk, person.pk) in current:
                return CODED_HERE  # or they would be found to agree with themselves
            earlier = current.get((review.pk, coder.pk)) if coder else None
        if earlier and content_of(earlier) == content_of(record.clauses or []):
            return ALREADY_HERE
        self.count("revised", bool(earlier))
        return ""

    def _take_in(self, review_ids: list[int]) -> None:
        reviews = Review.objects.filter(pk__in=review_ids)
        if reviews.filter(batch=None).exists():
            batch = self.batch(method=Batch.Method.CODED_ELSEWHERE, unassisted_percent=0)
            batch.save()
            self.report.progress["batch"] = batch.pk
            reviews.filter(batch=None).update(batch=batch, coders_needed=batch.coders)
        # Whether these coders saw suggestions is unknown, so the review counts as neither kind.
        reviews.filter(~SHOWN, assisted__isnull=False).update(assisted=None)

    def _add_gold(self, fresh: list[tuple[Record, Review]]) -> None:
        decisions = [
            Gold(
                review_id=review.pk,
                clauses=record.clauses,
                method=Gold.Method.IMPORTED,
                decided_by=self.actor,
                scheme_version=self.study.scheme_version,
            )
            for record, review in fresh
        ]
        settle(lock([review.pk for _, review in fresh]), decisions)

    def _add_codings(self, fresh: list[tuple[Record, Review]]) -> None:
        version = self.study.scheme_version
        record_codings(
            [
                Coding(
                    review=review,
                    coder=self._coder(record.coder),
                    clauses=record.clauses,
                    scheme_version=version,
                )
                for record, review in fresh
            ]
        )
        # A member who coded a review elsewhere must not be asked to be its second coder too.
        for name in self.people.keys() & {record.coder.casefold() for record, _ in fresh}:
            expose(
                self.people[name],
                (review.text_key for record, review in fresh if record.coder.casefold() == name),
            )

    def _coder(self, name: str) -> Member:
        if name.casefold() not in self.imported:
            self.imported[name.casefold()] = self.study.members.get_or_create(
                kind=Member.Kind.IMPORTED, name=name
            )[0]
        return self.imported[name.casefold()]
