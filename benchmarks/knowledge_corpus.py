"""Parsed reviews to mine, and labelled ones to evaluate on, with no review on both sides."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from annotation.files.codings import read_codings
from annotation.files.reviews import Record, read_reviews
from annotation.identity import NOT_A_WORD, text_key
from scoring.language.prepare import Prepared, prepare, warm_up
from scoring.parsed import Parsed

OPENING = 50  # letters
BATCH = 256


@cache
def mining_corpus(data: Path) -> list[Parsed]:
    """Each text of `reviews/` once, in the machine's clauses, less every review that `clauses/` labels."""
    labelled = (review for path in sorted((data / "clauses").iterdir()) for review in read_codings(path))
    reviews = (review for path in sorted((data / "reviews").iterdir()) for review in read_reviews(path))
    return parsed(without(reviews, list(labelled)))


@cache
def evaluated(data: Path) -> list[Parsed]:
    """The reviews of `dev.jsonl`, with their labelled clauses."""
    return parsed(list(read_codings(data / "clauses" / "dev.jsonl")))


def without(reviews: Iterable[Record], labelled: Sequence[Record]) -> list[Record]:
    """A few labelled texts were cleaned or cut differently, so holding one's opening words counts too."""
    openings = {letters[:OPENING] for review in labelled if len(letters := _letters(review)) >= OPENING}
    keys = {text_key(review.text) for review in labelled}
    kept: dict[str, Record] = {}
    for review in reviews:
        key, letters = text_key(review.text), _letters(review)
        if key not in keys and openings.isdisjoint(letters[at : at + OPENING] for at in range(len(letters))):
            kept.setdefault(key, review)
    return list(kept.values())


def parsed(reviews: Sequence[Record]) -> list[Parsed]:
    warm_up()  # before the fork, so that the processes share the models
    batches = [reviews[first : first + BATCH] for first in range(0, len(reviews), BATCH)]
    with ProcessPoolExecutor(2) as pool:
        prepared = [each for batch in pool.map(_prepared, batches) for each in batch]
    return [
        Parsed(
            place,
            ready.tree,
            review.clauses
            or [
                {"start": start, "end": end, "aspect": aspect}
                for (start, end), aspect in zip(ready.clauses, ready.aspects, strict=True)
            ],
            review.drug,
            review.condition,
            review.rating,
            review.rating_scale,
            review.sections,
        )
        for place, (review, ready) in enumerate(zip(reviews, prepared, strict=True))
        if ready
    ]


def _prepared(reviews: Sequence[Record]) -> list[Prepared | None]:
    return [each if isinstance(each, Prepared) else None for each in prepare(reviews)]


def _letters(review: Record) -> str:
    return NOT_A_WORD.sub("", review.text.casefold())
