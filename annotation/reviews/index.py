"""Finding reviews by the beginnings of their words, alike on both databases.

A worker indexes whole runs of reviews, and a search reads the rest one by one. The databases' own text
indexes would slow every import and save, and SQLite's keeps a review's words after it is erased.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Max, QuerySet
from django.dispatch import receiver

from annotation.coding.turns import hold_imports
from annotation.jobs.running import enqueue, step_of
from annotation.models import Job, Review, SearchBlock, Study
from annotation.signals import reviews_erased

RUN = 4000  # reviews
LONGEST_WORD, MOST_WORDS = 40, 20
# Follows a word's first character. Thai, Chinese and Japanese have no spaces, so any character begins one.
BEGINS = r"(?<![^\W\d_\u0e00-\u0e7f\u3040-\u9fff]{2})"
# From each beginning to the next space, so that "2.5mg" is found by "2.5" and by "mg".
WORDS = re.compile(rf"(?=(\S{BEGINS}\S{{0,{LONGEST_WORD - 1}}}))")


def matching(study: Study, query: str) -> set[int]:
    """Ids of the reviews that have every word of the query, or whose id in their file it is."""
    words = {word[:LONGEST_WORD] for word in query.casefold().split()[:MOST_WORDS]}
    last_id = _indexed_to(study)
    found = set.intersection(*(_look_up(study, word) for word in words)) | _look_up(study, _id_word(query))
    patterns = [re.compile(re.escape(word[0]) + BEGINS + re.escape(word[1:])) for word in words]
    for pk, source_id, text in _read(_after(study, last_id)):
        if source_id == query or all(pattern.search(text) for pattern in patterns):
            found.add(pk)
    keep_up(study)
    return found


def keep_up(study: Study) -> None:
    if _after(study, _indexed_to(study))[RUN - 1 :].exists():
        enqueue("index", study)


@step_of("index", "Indexing reviews for search", cancellable=False)
def index_next(job: Job) -> bool:
    assert job.study
    study, after = job.study, _indexed_to(job.study)
    run = list(_read(_after(study, after)[:RUN]))
    if len(run) < RUN:
        return False
    blocks, last_id = _blocks(study, run), run[-1][0]
    with transaction.atomic():
        hold_imports(study)  # and erasures, whose words must not come back
        if _indexed_to(study) == after and _after(study, after).filter(pk__lte=last_id).count() == RUN:
            SearchBlock.objects.bulk_create(blocks)
            job.done += RUN
    return True


@receiver(reviews_erased)
def forget(study: Study, review_ids: list[int], **_: Any) -> None:
    study.search_blocks.filter(last_id__gte=min(review_ids)).delete()
    keep_up(study)


def _blocks(study: Study, run: Sequence[tuple[int, str, str]]) -> list[SearchBlock]:
    last_id, places = run[-1][0], defaultdict(list)
    for pk, source_id, text in run:
        for word in {_id_word(source_id), *WORDS.findall(text)}:
            places[word].append(last_id - pk)
    by_initial: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for word, distances in places.items():
        by_initial[word[0]][word] = distances
    return [
        SearchBlock(study=study, initial=initial, last_id=last_id, words=msgspec.msgpack.encode(words))
        for initial, words in by_initial.items()
    ]


def _look_up(study: Study, beginning: str) -> set[int]:
    blocks = study.search_blocks.filter(initial=beginning[0]).values_list("last_id", "words")
    return {
        last_id - distance
        for last_id, words in blocks
        if beginning.encode() in bytes(words)  # which saves unpacking most blocks for a rare word
        for word, distances in msgspec.msgpack.decode(words, type=dict[str, msgspec.Raw]).items()
        if word.startswith(beginning)
        for distance in msgspec.msgpack.decode(distances)
    }


def _id_word(source_id: str) -> str:
    """No other word has a space, and no id a null character, so this matches only the whole id."""
    return f" {source_id}\0"


def _indexed_to(study: Study) -> int:
    """Imports take turns, so no review is ever added below this id. Every run has a block of ids."""
    return study.search_blocks.filter(initial=" ").aggregate(last=Max("last_id", default=0))["last"]


def _after(study: Study, last_id: int) -> QuerySet[Review]:
    return study.reviews.filter(pk__gt=last_id).order_by("pk")


def _read(reviews: QuerySet[Review]) -> Iterator[tuple[int, str, str]]:
    rows = reviews.values_list("pk", "source_id", "text", "drug", "condition")
    return ((pk, source_id, " ".join(texts).casefold()) for pk, source_id, *texts in rows.iterator())
