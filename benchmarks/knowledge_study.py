"""Fills a study with parsed reviews, and times What patients say. It runs inside that site's Django."""

import pickle
import time
from pathlib import Path

from django.contrib.auth.models import User

from annotation.jobs.running import run_pending
from annotation.models import Member, Review, Study, Suggestion
from annotation.studies.actions import create_study
from scoring.corpus import ABOUT
from scoring.models.parses import Parse
from scoring.parsed import Parsed
from scoring.patients.actions import ask_for_figures, latest


def fill(pickled: str) -> None:
    study = create_study(User.objects.create_superuser("manager"), Study(name="Reviews")).study
    corpus: list[Parsed] = pickle.loads(Path(pickled).read_bytes())
    reviews = Review.objects.bulk_create(
        Review(
            study=study, text=each.tree.text, prepared=True, **{name: getattr(each, name) for name in ABOUT}
        ).identify()
        for each in corpus
    )
    pairs = list(zip(reviews, corpus, strict=True))
    Parse.objects.bulk_create(Parse(review=review, data=each.tree.to_bytes()) for review, each in pairs)
    Suggestion.objects.bulk_create(
        Suggestion(review=review, clauses=each.clauses, sentences=each.spans) for review, each in pairs
    )


def patients() -> None:
    """Prints the job's CPU seconds."""
    manager, start = Member.objects.get(name="manager"), time.process_time()
    ask_for_figures(manager)
    run_pending(manager.study)
    assert latest(manager.study)
    print(time.process_time() - start)
