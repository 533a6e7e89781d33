"""Finding and holding a coder's next review.

These queries follow every submission. They are SQL because Django takes longer to build them than
the database takes to answer.
"""

from datetime import datetime
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Assignment, Member, Review


class Place(NamedTuple):
    """A review's place in the queue: batches go oldest first, and each in the order of its keys."""

    batch_id: int
    key: str


FRONT = Place(0, "")

# The same conditions as `open_to`, along the `coding_queue` index. "+ 0" and "OFFSET 0" hold PostgreSQL to
# one probe for each review: when its statistics predate a coder, it would read all their work for each.
NEXT_FREE = """
    SELECT id, batch_id, "key" FROM annotation_review review
    WHERE study_id = %(study)s AND open_seats > 0 AND prepared AND (batch_id, "key") > (%(batch)s, %(key)s)
    AND NOT EXISTS (
        SELECT 1 FROM annotation_assignment WHERE review_id = review.id AND coder_id + 0 = %(coder)s
        AND NOT (state = 'released' AND purpose = 'work') LIMIT 1 OFFSET 0
    )
    AND NOT EXISTS (
        SELECT 1 FROM annotation_exposure WHERE member_id = %(coder)s AND text_key = review.text_key
        LIMIT 1 OFFSET 0
    )
    ORDER BY batch_id, "key" LIMIT 1
"""
TAKE_SEAT = "UPDATE annotation_review SET open_seats = open_seats - 1 WHERE id = %(review)s"
HOLD = """
    INSERT INTO annotation_assignment (review_id, coder_id, purpose, state, skip_reason)
    VALUES (%(review)s, %(coder)s, %(purpose)s, 'claimed', '')
    ON CONFLICT (review_id, coder_id) DO UPDATE SET state = 'claimed'
"""
RENEW = """
    UPDATE annotation_assignment SET expires_at = %(until)s WHERE coder_id = %(coder)s AND state = 'claimed'
"""
HELD = """
    SELECT review_id, purpose, batch_id, "key"
    FROM annotation_assignment held JOIN annotation_review review ON review.id = review_id
    WHERE coder_id = %(coder)s AND state = 'claimed' ORDER BY held.id
"""
NEXT_RESERVED = """
    SELECT review_id, expires_at < %(before)s
    FROM annotation_assignment kept JOIN annotation_review review ON review.id = review_id
    WHERE coder_id = %(coder)s AND state = 'reserved' AND purpose = 'work' AND prepared
    ORDER BY kept.id LIMIT 1
"""
LAPSED = """
    SELECT 1 FROM annotation_assignment
    WHERE expires_at < %(now)s AND coder_id <> %(coder)s
    AND (SELECT study_id FROM annotation_member WHERE id = coder_id) = %(study)s LIMIT 1
"""


def open_to(coder: Member, reviews: QuerySet[Review]) -> QuerySet[Review]:
    """Those of the reviews that this coder has neither had nor seen the labels of."""
    had = coder.assignments.filter(review=OuterRef("pk")).exclude(
        state=Assignment.State.RELEASED, purpose=Assignment.Purpose.WORK
    )
    return unseen_by(coder, reviews).filter(~Exists(had))


def unseen_by(member: Member, reviews: QuerySet[Review]) -> QuerySet[Review]:
    return reviews.filter(~Exists(member.exposures.filter(text_key=OuterRef("text_key"))))


def held_by(coder: Member) -> tuple[list[int], Place]:
    """The ids of the reviews that the coder has claimed, and the place to search on from.

    Searching on saves a coder who is far ahead from passing all their own work again. About one
    search in sixteen starts at the front, to pick up seats that have come free behind them.
    """
    rows = _run(HELD, coder)
    work = [Place(batch, key) for _, purpose, batch, key in rows if purpose == "work" and batch]
    place = max(work, default=FRONT)
    return [row[0] for row in rows], FRONT if place.key.endswith("0") else place


def next_free(coder: Member, after: Place) -> tuple[int, Place] | None:
    """Locks the next review with a seat for this coder, going round to the front if there is none after."""
    sql = _locking(NEXT_FREE, "review")
    for review_id, batch_id, key in _run(sql, coder, batch=after.batch_id, key=after.key):
        return review_id, Place(batch_id, key)
    return None if after == FRONT else next_free(coder, FRONT)


def next_reserved(coder: Member, before: datetime) -> tuple[int, bool] | None:
    """Locks the first review that is kept for this coder, and says whether it would lapse `before` then."""
    sql = _locking(NEXT_RESERVED, "review, kept")
    rows = _run(sql, coder, before=connection.ops.adapt_datetimefield_value(before))
    return rows[0] if rows else None


def others_have_lapsed(coder: Member, now: datetime) -> bool:
    return bool(_run(LAPSED, coder, now=connection.ops.adapt_datetimefield_value(now)))


def take_seat(coder: Member, review_id: int) -> None:
    """Of a review that `next_free` has locked."""
    _run(TAKE_SEAT, coder, review=review_id)


def hold(coder: Member, review_id: int, purpose: Assignment.Purpose) -> None:
    _run(HOLD, coder, review=review_id, purpose=purpose.value)


def renew(coder: Member, until: datetime) -> None:
    _run(RENEW, coder, until=connection.ops.adapt_datetimefield_value(until))


def _locking(sql: str, tables: str) -> str:
    """Passes over rows that others hold, since two coders who each waited for the other's would deadlock."""
    return f"{sql} FOR NO KEY UPDATE OF {tables} SKIP LOCKED" if connection.vendor == "postgresql" else sql


def _run(sql: str, coder: Member, **values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, {"coder": coder.pk, "study": coder.study_id, **values})
        return cursor.fetchall() if cursor.description else []
