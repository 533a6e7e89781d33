"""Puts vote-switch with the induced lexicon into the study's comparison table, once for each weighting."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec

from annotation.chunks import chunks
from annotation.models import Split, Study
from scoring import corpus
from scoring.evaluation.entrants import as_coding, enter, ready, store_answers
from scoring.induction.comparing import Folds
from scoring.induction.entries import WEIGHTINGS, Entry
from scoring.induction.voting import clause_votes, weights_of
from scoring.rules.score import Score

NAMES = {"probability": "mined", "plain": "mined-tfidf", "delta": "mined-delta", "information": "mined-mi"}


def enter_votes(study: Study, lexicon: Sequence[Entry], folds: Folds) -> None:
    """Mining is over by now: test reviews are only answered. Development ones are answered out of fold."""
    if (question := study.scheme.answered_by("polarity")) is None:
        return
    version = sha256(msgspec.msgpack.encode(lexicon)).hexdigest()[:12]
    weights = {weighting: weights_of(lexicon, weighting) for weighting in WEIGHTINGS}
    entrants = {
        weighting: enter(
            study,
            f"vote-switch-{NAMES[weighting]}",
            questions=[question.name],
            version=version,
            about=f"Vote-switch with the induced lexicon, weighted by {title}",
        )
        for weighting, title in WEIGHTINGS.items()
    }
    for split in Split:
        for reviews in chunks(corpus.gold_reviews(study, split)):
            for weighting, entrant in entrants.items():
                codings = {}
                for review in reviews:
                    unseen = split == Split.TEST
                    votes = (
                        clause_votes(review, weights[weighting]) if unseen else folds.votes(review, weighting)
                    )
                    codings[review.id] = as_coding(
                        study.scheme, review.spans, [Score(each, None) for each in votes]
                    )
                store_answers(entrant, codings)
    for entrant in entrants.values():
        if entrant.answers.exists():
            ready(entrant)
