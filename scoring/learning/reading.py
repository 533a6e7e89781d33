"""What the long jobs share: their progress, their gold, and the rules' answers to set beside a model's."""

import time
from typing import Any

from django.db.models import QuerySet

from annotation.chunks import chunks
from annotation.jobs.running import report
from annotation.models import Job, Review
from annotation.scheme import Scheme
from scoring import corpus
from scoring.learners.method import Progress
from scoring.parsed import Parsed
from scoring.rules.engine import RuleScorer

REPORT_EVERY = 1.0  # seconds
PARSED_AT_ONCE = 96


def progress_of(job: Job) -> Progress:
    """Saves the share done now and then, which is also when a cancelled job stops."""
    due = 0.0

    def save(share: float) -> None:
        nonlocal due
        job.done, job.total = round(100 * share), 100
        if time.monotonic() >= due:
            report(job)
            due = time.monotonic() + REPORT_EVERY

    return save


def read_gold(reviews: QuerySet[Review], progress: Progress) -> list[Parsed]:
    review_ids = list(reviews.order_by("pk").values_list("pk", flat=True))
    read: list[Parsed] = []
    for chunk in chunks(review_ids, PARSED_AT_ONCE):
        progress(len(read) / len(review_ids))
        corpus.parse_all(some := Review.objects.filter(pk__in=chunk))
        read += corpus.parsed(some, "gold__clauses")
    return read


def rules_aspects(rules: RuleScorer, review: Parsed) -> list[str]:
    return rules.tagger.aspects(review.tree, review.spans, review.drug, review.condition, review.sections)


def rules_answers(rules: RuleScorer, scheme: Scheme, review: Parsed) -> list[dict[str, Any]]:
    """For each clause, by question."""
    columns: dict[str, list[Any]] = {}
    if aspect := scheme.answered_by("aspect"):
        columns[aspect.name] = rules_aspects(rules, review)
    if polarity := scheme.answered_by("polarity"):
        scores = rules.score(review.tree, review.spans, drug=review.drug, condition=review.condition)
        columns[polarity.name] = [score.polarity for score in scores]
    return [{name: given[at] for name, given in columns.items()} for at in range(len(review.clauses))]
