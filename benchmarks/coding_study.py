"""The studies that `benchmarks.coding` times. These functions run in the site's own shell, and print JSON."""

import json
import random
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from annotation.batches.queueing import queue
from annotation.chunks import chunks
from annotation.clauses import cut
from annotation.coding.recording import record
from annotation.coding.shown import review_json
from annotation.coding.suggestions import starting_clauses
from annotation.files.codings import read_codings
from annotation.models import Batch, Coding, Member, Review, Study, Suggestion
from annotation.studies.actions import create_study
from scoring.preparation import prepare_reviews

# Made-up reviews are one of each of these, in any order.
REMARKS = {
    "effectiveness": "my headaches eased after {} days",
    "side_effects": "the dry mouth went on for {} weeks",
    "dosage": "I am on {} mg at bedtime",
    "cost": "a refill sets me back {} dollars",
    "condition": "the trouble began {} months ago",
}
JOINERS = ["but", "and", "yet", "so"]
ALREADY_CODED = 0.02
PARSED_AHEAD = 250


def fill(size: int) -> None:
    """Five-clause reviews, each opening with its number. Two coders have already done the first few."""
    manager = create_study(User.objects.create_superuser("manager"), Study(name="Made-up reviews"))
    study, chance = manager.study, random.Random(1)
    for numbers in chunks(range(size)):
        suggestions = [_made_up(study, number, chance) for number in numbers]
        Review.objects.bulk_create(suggestion.review for suggestion in suggestions)
        Suggestion.objects.bulk_create(suggestions)
    everything = list(study.reviews.values_list("pk", flat=True))
    queue(manager, Batch(name="Everything", unassisted_percent=0), everything)

    coders = [study.members.create(user=User.objects.create_user(name), name=name) for name in ("one", "two")]
    coded = int(size * ALREADY_CODED)
    # The worker scores new gold, and in a real study finds it parsed already.
    prepare_reviews(list(study.reviews.order_by("key")[coded : coded + PARSED_AHEAD]))
    done = Suggestion.objects.order_by("review__key")[:coded]
    for coder, polarity in zip(coders, ("positive", "negative"), strict=True):
        for chunk in chunks(done):
            record([_coding(coder, suggestion, polarity) for suggestion in chunk])
    people = [{"id": coder.pk, "cookies": cookies_of(coder)} for coder in coders]
    print(
        json.dumps(
            {"path": reverse("code", args=[study.pk]), "scheme": study.scheme_version.pk, "coders": people}
        )
    )


def _made_up(study: Study, number: int, chance: random.Random) -> Suggestion:
    aspects = chance.sample(list(REMARKS), len(REMARKS))
    text, starts = "", []
    for opener, aspect in zip([f"R{number:06d}", *JOINERS], aspects, strict=True):
        starts.append(len(text))
        text += f"{opener} {REMARKS[aspect].format(chance.randint(2, 60))}, "
    text = text.removesuffix(", ") + "."
    spans = zip(cut(text, starts), aspects, strict=True)
    return Suggestion(
        review=Review(study=study, text=text, drug="Somnex", condition="Migraine", prepared=True).identify(),
        clauses=[{"start": start, "end": end, "aspect": aspect} for (start, end), aspect in spans],
        sentences=cut(text, []),
    )


def _coding(coder: Member, suggestion: Suggestion, polarity: str) -> Coding:
    clauses = [clause | {"polarity": polarity} for clause in suggestion.clauses]
    return Coding(
        review_id=suggestion.pk, coder=coder, clauses=clauses, scheme_version=coder.study.scheme_version
    )


def cookies_of(coder: Member) -> dict[str, str]:
    assert coder.user
    client = Client()
    client.force_login(coder.user)
    return {name: cookie.value for name, cookie in client.cookies.items()}


def seat_of(coder: Member) -> dict[str, Any]:
    """What a simulated coder needs in order to work as this member."""
    return {
        "coder": coder.pk,
        "scheme": coder.study.scheme_version.pk,
        "path": reverse("code", args=[coder.study_id]),
        "cookies": cookies_of(coder),
    }


def suggest(path: str) -> None:
    """What the editor would be given for each review of a codings file, beside the file's own clauses."""
    study = create_study(User.objects.get(username="manager"), Study(name="Real reviews")).study
    records = list(read_codings(Path(path)))
    reviews = Review.objects.bulk_create(
        Review(
            study=study,
            source_id=str(number),
            text=each.text,
            drug=each.drug,
            condition=each.condition,
            assisted=True,
        ).identify()
        for number, each in enumerate(records)
    )
    prepare_reviews(reviews)
    cases = [
        {
            "review": review_json(review),
            "given": starting_clauses(review, study.scheme),
            "wanted": each.clauses,
        }
        for review, each in zip(study.reviews.order_by("pk"), records, strict=True)
    ]
    print(json.dumps(cases))
