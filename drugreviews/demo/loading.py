"""A study part-way through its life, made with the functions that real work goes through."""

import random
from datetime import timedelta
from itertools import chain, combinations, count, cycle

from django.db import transaction
from django.utils import timezone

from annotation import presets
from annotation.batches.queueing import queue
from annotation.clauses import Clause
from annotation.coding.recording import record
from annotation.gold.deciding import decide, standing
from annotation.gold.settling import work_on
from annotation.models import Batch, Coding, Member, Review, Role, Stage, Study
from annotation.releases.making import make_release
from annotation.releases.options import Options
from annotation.signals import reviews_added
from annotation.studies.actions import operator_of
from drugreviews.demo import corpus
from scoring.evaluation.actions import evaluate

NAME = "Demo study"
DESCRIPTION = "Try anything here. The drugs, reviews and coders are made up, and a model wrote the labels."
# Numbers of reviews. The pilot is finished; of the rest, some have two codings, some one and some none.
PILOT, CODED_TWICE, CODED_ONCE = 24, 48, 56
DAYS_OF_WORK = 12


@transaction.atomic
def load_demo() -> Study:
    """Makes the demo, unless the site has it already. The site's administrators manage it."""
    if study := Study.objects.filter(is_demo=True, kept_until=None).first():
        return study
    names = chain([NAME], (f"{NAME} {number}" for number in count(2)))
    name = next(name for name in names if not Study.objects.filter(name__iexact=name).exists())
    operator = operator_of(name, create_with=presets.DEFAULT)
    study = operator.study
    study.description, study.is_demo = DESCRIPTION, True
    study.save()

    chance = random.Random(1)
    made_up = list(corpus.reviews())
    chance.shuffle(made_up)
    reviews = Review.objects.bulk_create(
        Review(
            study=study, source="Made-up reviews", source_id=f"demo-{number}", rating_scale=10, **fields
        ).identify()
        for number, (fields, _) in enumerate(made_up, 1)
    )
    right = {review.pk: clauses for review, (_, clauses) in zip(reviews, made_up, strict=True)}
    reviews_added.send(Study, study=study)
    pilot = queue(operator, Batch(name="Pilot"), list(right)[:PILOT])
    queue(operator, Batch(name="Main round"), list(right)[PILOT:])

    _code(study, right, chance)
    adjudicator = _made_up(study, "adjudicator", Role.ADJUDICATOR)
    for review in pilot.reviews.filter(stage=Stage.DISPUTED):
        seen = standing(review, work_on([review.pk])[review.pk])
        decide(adjudicator, review.pk, right[review.pk], seen=seen)
    make_release(operator, "Pilot", Options(batches=(pilot.pk,)), description="Gold from the made-up pilot.")
    # They have no accounts, and have left, so that no review is kept waiting for them.
    study.members.filter(kind=Member.Kind.PERSON).update(active=False)
    evaluate(operator)
    return study


def _code(study: Study, right: dict[int, list[Clause]], chance: random.Random) -> None:
    pairs = cycle(combinations([_made_up(study, f"coder {letter}", Role.CODER) for letter in "ABC"], 2))
    codings = [
        Coding(
            review_id=review_id,
            coder=coder,
            clauses=corpus.with_slips(right[review_id], chance),
            scheme_version=study.scheme_version,
            seconds=len(right[review_id]) * chance.uniform(4, 9),
        )
        for number, review_id in enumerate(list(right)[:CODED_ONCE])
        for coder in next(pairs)[: 2 if number < CODED_TWICE else 1]
    ]
    record(codings)
    for age, coding in enumerate(reversed(codings)):
        coding.created_at = timezone.now() - timedelta(days=DAYS_OF_WORK * age / len(codings))
    Coding.objects.bulk_update(codings, ["created_at"])


def _made_up(study: Study, name: str, role: Role) -> Member:
    return study.members.create(name=f"Made-up {name}", role=role)
