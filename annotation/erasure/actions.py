"""Erasing a review on request: the one change that takes work away."""

from django.db import connection, transaction
from django.db.models import QuerySet

from annotation.coding.turns import hold_imports, take_turn
from annotation.erasure.purging import purge
from annotation.errors import Conflict, Refusal
from annotation.gold.settling import lock
from annotation.models import Erasure, Member, Review, Role, Study
from annotation.releases import revising
from annotation.signals import reviews_erased


def copies_of(review: Review) -> QuerySet[Review]:
    """Sites list one review under a brand and its generic, and a request is about the words."""
    return review.study.reviews.filter(text_key=review.text_key)


def erase(actor: Member, review_id: int) -> int:
    """Deletes the review, its copies and all that came of them. Returns how many reviews went."""
    actor.require(Role.MANAGER)
    study = actor.study
    if (review := study.reviews.filter(pk=review_id).first()) is None:
        raise Refusal("There is no such review in this study.")
    keys = dict(copies_of(review).values_list("pk", "key"))
    # Rewriting a large release takes seconds, so it is done before coders are kept waiting.
    before = revising.checksums(study)
    revisions = revising.without(study, set(keys.values()))
    with transaction.atomic():
        hold_imports(study)
        take_turn(actor)
        copies = lock(list(copies_of(review).values_list("pk", flat=True)))
        if revising.checksums(study) != before or {each.pk for each in copies} != keys.keys():
            raise Conflict("The study changed meanwhile, and nothing was erased. Try again.")
        reviews_erased.send(Study, study=study, review_ids=list(keys))
        purge(Review, keys)
        Erasure.objects.bulk_create(
            Erasure(study=study, by=actor, review_key=key, text_key=review.text_key) for key in keys.values()
        )
        for revision in revisions:
            revision.save(actor)
        for key in keys.values():
            actor.log("erased a review", review_key=key)
        transaction.on_commit(empty_the_log)
    return len(keys)


def empty_the_log() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log still holds the pages as they were."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
