"""Asking for mining, and what miners read."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.dispatch import Signal

from annotation.errors import Refusal
from annotation.models import Member, Review, Role, Split, Study
from scoring.models.proposals import InducedLexicon

MINERS = {"lexicon": "Words and phrases", "facts": "Drug facts"}  # each has a job of the same name
SOURCES = {"both": "Gold and star ratings", "gold": "Gold only", "ratings": "Star ratings only"}

mining_wanted = Signal()  # sent inside a transaction, with `study`; each miner queues its job


@transaction.atomic
def mine(actor: Member, source: str = "both") -> None:
    """`source` says which labels the lexicon is induced from."""
    actor.require(Role.MANAGER)
    study = actor.study
    if source not in SOURCES:
        raise Refusal(f"Labels come from one of: {', '.join(SOURCES)}.")
    if not study.reviews.filter(split=Split.DEVELOPMENT).exists():
        raise Refusal("There are no development reviews to mine. Import some reviews first.")
    InducedLexicon.objects.update_or_create(study=study, defaults={"source": source})
    mining_wanted.send(Study, study=study)
    actor.log("asked for mining", source=source)


def sample(reviews: QuerySet[Review], most: int) -> QuerySet[Review]:
    """Of the development split, with each text once. Keys are hashes, so the lowest are a fair sample."""
    reviews = reviews.filter(split=Split.DEVELOPMENT)
    copies = reviews.filter(text_key=OuterRef("text_key"), pk__lt=OuterRef("pk"))
    reviews = reviews.filter(~Exists(copies))
    beyond = reviews.order_by("key").values_list("key", flat=True)[most:].first()
    return reviews.filter(key__lt=beyond) if beyond else reviews
