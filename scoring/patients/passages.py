"""The clauses behind a number, as far as this manager may see them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import Case, Exists, OuterRef, Q, Value, When

from annotation.coding.blindness import expose, expose_to_scorer
from annotation.models import Member, Review, Role, Split, Stage
from annotation.scheme import Label, Scheme
from scoring.models.patients import ReviewDigest, Source
from scoring.patients.actions import questions
from scoring.patients.selection import Selection
from scoring.patients.topics import KINDS, Said, cell, title_of

PER_PAGE = 20
CONTEXT = 140  # characters on each side of a clause
TEST, DISPUTED, TO_CODE = "test", "disputed", "to_code"


class Passage(NamedTuple):
    before: str
    text: str
    after: str
    labels: list[Label]


class Quoted(NamedTuple):
    review: Review
    from_gold: bool
    passages: list[Passage]


class Found(NamedTuple):
    page: Page
    quoted: list[Quoted]
    left_out: dict[str, int]  # reviews, by the reason


def find(member: Member, drug: Selection, topic: str, page_number: str | None, *, uncoded: bool) -> Found:
    """Reviews that they might yet code are shown only if they ask for the `uncoded` too."""
    member.require(Role.MANAGER)
    rows = drug.drug.texts.filter(source__in=drug.sources, topics__contains=f"|{topic}|")
    # The key is a hash, so any page is a random sample.
    reasons = list(rows.order_by("text_key").values_list("pk", _reason_to_withhold(member, uncoded)))
    page = Paginator([pk for pk, reason in reasons if not reason], PER_PAGE).get_page(page_number)
    shown = ReviewDigest.objects.filter(pk__in=page.object_list).select_related("review").order_by("text_key")
    if shown:
        expose(member, [row.text_key for row in shown])
    # Its gold is newer than the figures, and the scorer's answer may differ from it.
    if since_coded := [row.review for row in shown if row.source == Source.SCORER and row.review.gold_id]:
        expose_to_scorer(member, since_coded)
    quoted = [
        Quoted(row.review, row.source != Source.SCORER, list(_passages(row, topic, member.study.scheme)))
        for row in shown
    ]
    return Found(page, quoted, dict(Counter(reason for _, reason in reasons if reason)))


def _reason_to_withhold(member: Member, uncoded: bool) -> Case:
    """By how things stand now, and for every copy of the text."""
    copies = Review.objects.filter(study=member.study_id, text_key=OuterRef("text_key"))
    queued = copies.exclude(stage=Stage.POOL)
    # Put negatively, so that the database looks copies up by their text and not by their stage.
    unsettled = queued.exclude(stage__in=[Stage.GOLD, Stage.SKIPPED], open_seats=0)
    disputed = copies.exclude(stage__in=[stage for stage in Stage if stage != Stage.DISPUTED])
    held = member.assignments.filter(expires_at__isnull=False).values("review__text_key")
    might_code = ~Exists(member.exposures.filter(text_key=OuterRef("text_key"))) & (
        Q(review__gold=None) | Exists(unsettled) | Q(text_key__in=held)
    )
    return Case(
        When(Q(review__split=Split.TEST) & Exists(queued), Value(TEST)),
        When(Exists(disputed), Value(DISPUTED)),
        *([] if uncoded else [When(might_code, Value(TO_CODE))]),
        default=Value(""),
    )


def _passages(row: ReviewDigest, topic: str, scheme: Scheme) -> Iterator[Passage]:
    text = row.review.text
    for clause in map(Said._make, row.clauses):
        if topic in clause.topics():
            start, end = max(clause.start - CONTEXT, 0), clause.end + CONTEXT
            before, after = text[start : clause.start], text[clause.end : end]
            answers = zip(questions(scheme), (clause.aspect, clause.polarity), strict=True)
            yield Passage(
                f"… {before.partition(' ')[2]}" if start else before,
                text[clause.start : clause.end],
                f"{after.rpartition(' ')[0]} …" if end < len(text) else after,
                [label for question, answer in answers for label in question.chosen({question.name: answer})],
            )


def heading(scheme: Scheme, topic: str) -> str | None:
    """None if there is no such topic."""
    kind, _, name = topic.partition(":")
    if kind in KINDS and "|" not in name:
        return f"{title_of(name)}, {KINDS[kind]}"
    aspects, polarities = ({each.value: each.name for each in asked.labels} for asked in questions(scheme))
    headings = {
        cell(aspect, polarity): f"{title}: {name.lower()} clauses"
        for aspect, title in (aspects | {"": "All aspects"}).items()
        for polarity, name in (polarities | {"": "all"}).items()
    }
    return headings.get(topic)
