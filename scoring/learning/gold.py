"""The gold that a study's models learn from: the development split's, and no other."""

from django.db.models import Count, Max, QuerySet

from annotation.counting import counted
from annotation.models import Review, Split, Study
from scoring.evaluation.basis import all_gold


def development_gold(study: Study) -> QuerySet[Review]:
    return all_gold(study, Split.DEVELOPMENT)


def mark(study: Study) -> str:
    """Changes whenever that gold or the scheme does, since both are append-only."""
    found = development_gold(study).aggregate(count=Count("*"), last=Max("gold"))
    return f"{found['count']}-{found['last']}-{study.scheme_version.number}"


def shortage(study: Study) -> str:
    """Why nothing can be learned yet, if that is plain without reading the gold."""
    from scoring.learners.task import FEWEST_CLAUSES, FEWEST_REVIEWS  # NumPy is slow to load

    if (count := development_gold(study)[:FEWEST_REVIEWS].count()) == FEWEST_REVIEWS:
        return ""
    return (
        f"There is too little gold to learn from. A model needs at least {FEWEST_CLAUSES} clauses from "
        f"{FEWEST_REVIEWS} reviews, and the development split has {counted(count, 'gold review')}."
    )
