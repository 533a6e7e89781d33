import pytest
from django.urls import reverse

from tests.making import add_reviews, clauses_of, code


@pytest.fixture
def double_code(manager, cai, cleo):
    """Adds a one-clause review for each pair of polarities: "+-" is Cai's positive and Cleo's negative."""
    polarity = {"+": "positive", "0": "neutral", "-": "negative"}

    def add(*pairs, coders=(cai, cleo), **fields):
        first = manager.study.reviews.count()
        reviews = add_reviews(manager, [f"Review {first + n}." for n in range(len(pairs))], **fields)
        for review, pair in zip(reviews, pairs, strict=True):
            for coder, sign in zip(coders, pair, strict=False):
                code(coder, review, clauses_of(review.text, f"overall {polarity[sign]}"))
        return reviews

    return add


@pytest.fixture
def get(client_of, manager):
    def get(name, *arguments, member=manager, **query):
        return client_of(member).get(reverse(name, args=[manager.study_id, *arguments]), query)

    return get
