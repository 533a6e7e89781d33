"""Lexicon induction on a study's development split."""

import time
from collections.abc import Iterator
from itertools import chain
from typing import cast

import msgspec
from django.db import transaction
from msgspec.structs import replace

from annotation.counting import counted
from annotation.identity import text_key
from annotation.jobs.running import report
from annotation.models import Job, Study
from scoring import corpus
from scoring.induction.comparing import Folds
from scoring.induction.entries import Source
from scoring.induction.labels import UNKNOWN
from scoring.induction.lexicon import Induction
from scoring.induction.proposing import Proposer
from scoring.models.proposals import InducedLexicon
from scoring.parsed import Parsed
from scoring.proposals.entering import enter_votes
from scoring.proposals.mining import sample
from scoring.proposals.storing import store_proposals
from scoring.refining.versions import draft_of
from scoring.refining.word_lists import synsets_of

MOST_REVIEWS = 20_000  # they are all in memory, and more would add only rare terms


def induce(job: Job, study: Study) -> None:
    progress = _Progress(job)
    source = cast(Source, InducedLexicon.objects.get_or_create(study=study)[0].source)
    recipe, synsets = draft_of(study).recipe, synsets_of(study)
    reviews = list({text_key(review.tree.text): review for review in _reviews(study)}.values())
    progress.advance()
    induction = Induction(reviews, recipe, synsets)
    lexicon = induction.lexicon(source)
    progress.advance()
    proposals = list(Proposer(induction, lexicon, recipe, progress.check).propose(source))
    progress.advance()
    folds = Folds(induction, source)
    stored = {"entries": lexicon, "standings": folds.standings()}
    about = _about(induction, source, bool(synsets), study.reviews.filter(prepared=False).exists())
    with transaction.atomic():
        store_proposals(study, "lexicon", proposals, about)
        InducedLexicon.objects.filter(study=study).update(
            **{name: msgspec.json.encode(value).decode() for name, value in stored.items()}
        )
        progress.advance()
    enter_votes(study, lexicon, folds)


class _Progress:
    STAGES = 4

    def __init__(self, job: Job) -> None:
        self._job, self._checked = job, time.monotonic()
        job.done, job.total = 0, self.STAGES

    def advance(self) -> None:
        self._job.done += 1
        report(self._job)

    def check(self) -> None:
        """Lets a cancelled job stop within a second or so."""
        if time.monotonic() > self._checked + 1:
            report(self._job)
            self._checked = time.monotonic()


def _reviews(study: Study) -> Iterator[Parsed]:
    """Gold has the first claim on the room, and comes last, to replace an uncoded copy of its text."""
    question = study.scheme.answered_by("polarity")
    coded = sample(study.reviews.filter(gold__isnull=False), MOST_REVIEWS)
    others = sample(study.reviews.filter(gold=None), MOST_REVIEWS - coded.count())
    for review in chain(corpus.parsed(others, "suggestion__clauses"), corpus.parsed(coded, "gold__clauses")):
        clauses = [
            {"start": each["start"], "end": each["end"], "polarity": question and each.get(question.name)}
            for each in review.clauses
        ]
        yield replace(review, clauses=clauses)


def _about(induction: Induction, source: Source, sentiwordnet: bool, unready: bool) -> str:
    labels = [
        *[counted(int((induction.gold != UNKNOWN).sum()), "gold clause")] * (source != "ratings"),
        *[counted(int((induction.stars != UNKNOWN).sum()), "high or low rating")] * (source != "gold"),
    ]
    read = f"Mined from {counted(len(induction.stars), 'development review')}, with {' and '.join(labels)}."
    read += " SentiWordNet was used." * sentiwordnet
    return read + " Some reviews were still being prepared, so mine again later." * unready
