"""Whoever has been shown a review's labels is not asked to code it."""

from collections.abc import Iterable

from django.db import transaction

from annotation.coding.claims import release
from annotation.models import Exposure, Member


@transaction.atomic
def expose(member: Member, text_keys: Iterable[str]) -> None:
    """Call this before showing or sending anyone labels that are not their own, or a scorer's answer."""
    exposures = [Exposure(member=member, text_key=text_key) for text_key in set(text_keys)]
    Exposure.objects.bulk_create(exposures, ignore_conflicts=True, batch_size=2000)
    release(member.assignments.filter(review__text_key__in=member.exposures.values("text_key")))
