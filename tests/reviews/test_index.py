import random

import pytest

from annotation.erasure.actions import erase
from annotation.jobs.running import run_pending
from annotation.reviews import index
from tests.making import add_review, add_reviews


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(index, "RUN", 3)


def indexed(study):
    index.keep_up(study)
    run_pending(study)
    assert study.search_blocks.exists()


@pytest.mark.parametrize(
    ("query", "is_found"),
    [
        *((query, True) for query in ["head", "SORE", "2.5", "mg", "écœuré", "didn't dry/", "头痛", "r7"]),
        *((query, False) for query in ["ache", "rash", "head tail", "r", "R7", "2x5"]),
    ],
)
def test_a_search_finds_beginnings_of_words_before_and_after_indexing(manager, study, query, is_found):
    review = add_review(manager, "Headaches, a crash; dry/sore. ÉCŒURÉ, 2.5mg didn't 我头痛", source_id="r7")
    add_reviews(manager, ["One.", "Two."])
    expected = {review.pk} if is_found else set()
    assert index.matching(study, query) == expected
    indexed(study)
    assert index.matching(study, query) == expected


def test_indexing_changes_no_result(manager, study):
    chance = random.Random(1)

    def text(length):
        return "".join(chance.choices("abAß1.'头 ", k=length)).strip() or "a"

    add_reviews(manager, [f"{text(60)} {number}" for number in range(20)])
    before = {query: index.matching(study, query) for query in (text(4) for _ in range(150))}
    assert sum(map(bool, before.values())) > 50
    indexed(study)
    assert {query: index.matching(study, query) for query in before} == before


def test_an_erased_review_leaves_the_index_and_the_others_stay(manager, study):
    reviews = add_reviews(manager, [f"Pill {word}." for word in [*"abc", "zebra", *"def"]])
    indexed(study)
    erase(manager, reviews.pop(3).pk)
    for _ in range(2):
        assert not any(b"zebra" in bytes(block.words) for block in study.search_blocks.all())
        assert index.matching(study, "pill") == {review.pk for review in reviews}
        indexed(study)


def test_a_review_that_is_erased_while_it_is_being_indexed_stays_out(manager, study, monkeypatch):
    zebra, *_ = add_reviews(manager, ["Zebra.", "One.", "Two.", "Three."])
    blocks = index._blocks

    def interrupted(*arguments):
        monkeypatch.setattr(index, "_blocks", blocks)
        erase(manager, zebra.pk)
        return blocks(*arguments)

    monkeypatch.setattr(index, "_blocks", interrupted)
    indexed(study)
    assert index.matching(study, "zebra") == set()
