"""Whoever has been shown a review's labels is not asked to code it."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from annotation.coding.claims import release
from annotation.models import Coding, Exposure, Member, Review


@transaction.atomic
def expose(member: Member, text_keys: Iterable[str]) -> None:
    """Call this before showing or sending anyone labels that are not their own."""
    exposures = [Exposure(member=member, text_key=text_key) for text_key in set(text_keys)]
    Exposure.objects.bulk_create(exposures, ignore_conflicts=True, batch_size=2000)
    release(member.assignments.filter(review__text_key__in=member.exposures.values("text_key")))


@transaction.atomic
def expose_to_scorer(member: Member, reviews: Sequence[Review]) -> None:
    """Call this before showing anyone that a scorer disagrees with gold. Later gold for it is marked."""
    expose(member, (review.text_key for review in reviews))
    Review.objects.filter(pk__in=[review.pk for review in reviews], questioned=False).update(questioned=True)


def expose_to_own_imports(member: Member) -> None:
    """A coder named in a file is taken to be the member of that name, who must not be its second coder."""
    selves = member.study.members.filter(kind=Member.Kind.IMPORTED, name__iexact=member.name)
    expose(member, Coding.objects.filter(coder__in=selves).values_list("review__text_key", flat=True))
