"""Drawing, changing and closing batches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.batches import sampling
from annotation.batches.queueing import candidates, queue, set_unassisted, still_free, unbegun
from annotation.batches.sharing import keep_overlap, share_out
from annotation.coding.turns import take_turn
from annotation.errors import Refusal
from annotation.models import Assignment, Batch, Member, Review, Role, Stage, Study

GROUPS_RECORDED = 50
TAKEN_AT_ONCE = 900  # reviews, which hold the write lock for a few hundredths of a second


@dataclass(frozen=True)
class Draw:
    size: int | None = None  # None takes everything
    by: str = ""  # "drug", "condition" or "rating", to stratify
    equally: bool = False
    take_back: bool = False  # first closes the batches that hold whole imports


def whole_imports(study: Study) -> QuerySet[Batch]:
    return study.batches.filter(method=Batch.Method.ALL, closed_at=None)


def draw_batch(actor: Member, batch: Batch, draw: Draw, team: Sequence[Member] = ()) -> Batch:
    """Queues a sample as this new batch, and shares it out among the team, if one is given."""
    actor.require(Role.MANAGER)
    study = actor.study
    _check_name(study, batch)
    closing = list(whole_imports(study)) if draw.take_back else []
    # In a large study these take seconds, so they are done before coders are kept waiting.
    drawn = _drawn(study, batch, draw, closing)
    for earlier in closing:
        _take_back_most(actor, earlier)

    with transaction.atomic():
        take_turn(actor)
        _check_name(study, batch)  # which also catches a second click on the button
        for earlier in closing:
            close(actor, earlier)
        review_ids = still_free(study, drawn)
        if len(review_ids) < (draw.size or 1):  # a coder has just begun one of them
            review_ids = _drawn(study, batch, draw)
        queue(actor, batch, review_ids)
        if team:
            share_out(actor, batch, team)
        else:
            keep_overlap(actor)
    return batch


@transaction.atomic
def change(
    actor: Member, batch: Batch, *, name: str, unassisted_percent: int, boundaries_locked: bool
) -> None:
    actor.require(Role.MANAGER)
    take_turn(actor)
    if boundaries_locked != batch.boundaries_locked and batch.reviews.filter(codings__isnull=False).exists():
        # Agreement on boundaries is measured only where they were free.
        raise Refusal("Coding has begun, so the lock cannot change. Close this batch and draw a new one.")
    set_unassisted(batch, unassisted_percent)
    batch.name, batch.boundaries_locked = name, boundaries_locked
    batch.save(update_fields=["name", "boundaries_locked"])
    actor.log("changed a batch", batch=batch.pk, unassisted=unassisted_percent, locked=boundaries_locked)


def close(actor: Member, batch: Batch) -> int:
    """Takes back the reviews that nobody has begun, and says how many. The rest stay, to be finished."""
    actor.require(Role.MANAGER)
    _take_back_most(actor, batch)
    with transaction.atomic():
        take_turn(actor)
        while unbegun(batch).exists():
            _take_back_some(actor, batch)
        batch.refresh_from_db(fields=["taken_back"])
        batch.closed_at = timezone.now()
        batch.save(update_fields=["closed_at"])
        actor.log("closed a batch", batch=batch.pk, taken_back=batch.taken_back)
    return batch.taken_back


def _take_back_most(actor: Member, batch: Batch) -> None:
    """In short transactions, between which coders can save. The last few stay, so that they have work."""
    while unbegun(batch)[TAKEN_AT_ONCE:].exists():
        _take_back_some(actor, batch)


@transaction.atomic
def _take_back_some(actor: Member, batch: Batch) -> None:
    take_turn(actor)
    review_ids = list(unbegun(batch).values_list("pk", flat=True)[:TAKEN_AT_ONCE])
    Assignment.objects.filter(state=Assignment.State.RESERVED, review__in=review_ids).delete()
    Review.objects.filter(pk__in=review_ids).update(
        batch=None, assisted=None, stage=Stage.POOL, coders_needed=0, open_seats=0
    )
    Batch.objects.filter(pk=batch.pk).update(taken_back=F("taken_back") + len(review_ids))


def _check_name(study: Study, batch: Batch) -> None:
    if study.batches.filter(name=batch.name).exists():
        raise Refusal(f"There is already a batch called “{batch.name}”.")


def _drawn(study: Study, batch: Batch, draw: Draw, closing: Sequence[Batch] = ()) -> list[int]:
    if not (free := candidates(study, closing)):
        raise Refusal("There are no reviews left to draw from. Import more, or close a batch to free some.")
    return _sample(batch, draw, draw.size, _items(study, set(free), draw.by)) if draw.size else free


def _items(study: Study, review_ids: set[int], by: str) -> list[sampling.Item]:
    columns = {"": [], "rating": ["rating", "rating_scale"]}.get(by, [by])
    rows = study.reviews.values_list("pk", "text_key", *columns)
    group = _rating_group if by == "rating" else _name_group
    named = [(pk, key, group(*values)) for pk, key, *values in rows if pk in review_ids]
    spelling = {name.casefold(): name for name in sorted({name for _, _, name in named}, reverse=True)}
    return [sampling.Item(pk, key, spelling[name.casefold()]) for pk, key, name in named]


def _name_group(name: str = "") -> str:
    return " ".join(name.split()) or "Not given"


def _rating_group(rating: float | None, scale: float | None) -> str:
    if rating is None:
        return "Not given"
    return f"{int(rating + 0.5)} of {scale:g}" if scale else str(int(rating + 0.5))


def _sample(batch: Batch, draw: Draw, size: int, items: list[sampling.Item]) -> list[int]:
    """Draws from the items, and records on the batch how."""
    if size > len(items):
        raise Refusal(
            f"Only {len(items):,} different reviews are free to draw from. Ask for that many or fewer."
        )
    batch.method, batch.details = Batch.Method.RANDOM, {"size": size, "drawn_from": len(items)}
    if not draw.by:
        return [item.id for item in sampling.at_random(items, size, batch.seed)]
    groups = Counter(item.group for item in items)
    if len(groups) == 1:
        raise Refusal(f"These reviews do not differ by {draw.by}. Draw them at random instead.")
    if draw.equally and size < len(groups):
        raise Refusal(
            f"There are {len(groups):,} groups, so the same number from each needs a larger sample."
        )
    chosen = (sampling.equally if draw.equally else sampling.in_proportion)(items, size, batch.seed)
    drawn = Counter(item.group for item in chosen)
    batch.method = Batch.Method.STRATIFIED
    batch.details |= {
        "by": draw.by,
        "equally": draw.equally,
        "groups": len(groups),
        "largest": [[name, count, drawn[name]] for name, count in groups.most_common(GROUPS_RECORDED)],
    }
    return [item.id for item in chosen]
