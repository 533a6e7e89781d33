"""Each rule's coverage and accuracy on development gold, and the effect of removing it."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import TYPE_CHECKING, Any

from django.db import transaction
from msgspec.structs import replace

from annotation.errors import Refusal
from annotation.jobs.running import enqueue
from annotation.models import Gold, Job, Member, Review, Role, Split
from scoring import corpus
from scoring.evaluation import basis
from scoring.models.evaluation import RuleTable
from scoring.parsed import Parsed
from scoring.refining.versions import in_force, version

if TYPE_CHECKING:
    from scoring.rules.engine import RuleScorer
    from scoring.rules.score import Score

REVIEWS_PER_STEP, RULES_PER_STEP = 500, 8
ALL = ""  # in place of a rule's name: the whole rule set


@transaction.atomic
def request(actor: Member) -> None:
    """Starts the table afresh, for the version in force."""
    actor.require(Role.MANAGER)
    study = actor.study
    gold_ids = basis.gold_ids(study, Split.DEVELOPMENT)
    if not gold_ids or not study.scheme.answered_by("polarity"):
        raise Refusal("There is no development gold with a polarity to try the rules on.")
    current = in_force(study)
    steps = ceil(len(gold_ids) / REVIEWS_PER_STEP) * len(_turns(current.scorer))
    RuleTable.objects.filter(study=study).delete()
    RuleTable.objects.create(study=study, number=current.number, gold_ids=gold_ids, steps=steps)
    enqueue("rule_table", study)


def _turns(scorer: "RuleScorer") -> list[list[str]]:
    rules = sorted(scorer.rule_set.rules)
    return [[ALL], *(rules[first : first + RULES_PER_STEP] for first in range(0, len(rules), RULES_PER_STEP))]


def work_on(job: Job) -> bool:
    """A rule can matter where it leaves no trace, so every clause is scored again without each."""
    table = RuleTable.objects.filter(study=job.study).first()
    if table is None or table.position >= table.steps:
        return False
    study = table.study
    scorer, question = version(study, table.number).scorer, study.scheme.answered_by("polarity")
    if question is None:
        raise Refusal("The codebook no longer asks for a polarity.")
    turns = _turns(scorer)
    share, turn = divmod(table.position, len(turns))
    golds = Gold.objects.filter(pk__in=table.gold_ids[share * REVIEWS_PER_STEP :][:REVIEWS_PER_STEP])
    if corpus.parse_some(Review.objects.filter(pk__in=golds.values("review"))):
        return True  # every turn must count the same clauses
    reviews = corpus.as_decided(golds)
    counts = {name: Counter(each) for name, each in table.counts.items()}
    for rule in turns[turn]:
        for name, count in _count(scorer, rule, reviews, question.name):
            counts.setdefault(name, Counter())[count] += 1
    RuleTable.objects.filter(pk=table.pk, position=table.position).update(
        counts=counts, position=table.position + 1
    )
    job.done, job.total = table.position + 1, table.steps
    return job.done < job.total


def _count(
    scorer: "RuleScorer", rule: str, reviews: list[Parsed], question: str
) -> Iterator[tuple[str, str]]:
    """A rule's name and one of its counts, each time that the count rises."""
    from scoring.rules.engine import RuleScorer  # the rules take time to load, and most commands need none

    if rule != ALL:
        scorer = RuleScorer(replace(scorer.rule_set, rules=scorer.rule_set.rules - {rule}), like=scorer)
    for review in reviews:
        scores = scorer.score(
            review.tree, review.spans, drug=review.drug, condition=review.condition, explain=rule == ALL
        )
        for clause, score in zip(review.clauses, scores, strict=True):
            if (expected := clause.get(question)) is None:
                continue
            if rule == ALL:
                yield from _credit(score, score.polarity == expected)
            elif score.polarity == expected:
                yield rule, "right_without"


def _credit(score: "Score", right: bool) -> Iterator[tuple[str, str]]:
    for rule in {ALL, *(step["rule"] for step in score.trace["steps"])} if score.trace else {ALL}:
        yield rule, "fired"
        if right:
            yield rule, "right"


def rows(table: RuleTable) -> list[dict[str, Any]]:
    """Of a finished table. The rule whose removal would cost most comes first."""
    from scoring.rules.catalog import RULES

    whole = Counter(table.counts.get(ALL, {}))
    found = []
    for name in version(table.study, table.number).scorer.rule_set.rules if whole else ():
        counts, rule = Counter(table.counts.get(name, {})), RULES[name]
        found.append(
            {
                "name": name,
                "title": rule.title,
                "description": rule.description,
                "paper": rule.paper,
                "clauses": counts["fired"],
                "coverage": counts["fired"] / whole["fired"],
                "accuracy": counts["right"] / counts["fired"] if counts["fired"] else None,
                "net_clauses": counts["right_without"] - whole["right"],
                "effect": (counts["right_without"] - whole["right"]) / whole["fired"],
            }
        )
    return sorted(found, key=lambda row: (row["effect"], -row["clauses"], row["name"]))
