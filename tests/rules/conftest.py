from functools import cache

import pytest

from scoring.language import prepare
from scoring.scorers import get_scorer


@pytest.fixture(scope="session")
def tree_of():
    """The real parser's tree of a text, with its medical terms."""
    return cache(lambda text: prepare.parse([text])[0])


@pytest.fixture(scope="session")
def score(tree_of):
    """The score of a text's last clause, where "|" parts clauses."""

    def score(text, scorer=None, **options):
        spans, start = [], 0
        for clause in text.split("|"):
            spans.append((start, start + len(clause)))
            start += len(clause)
        return (scorer or get_scorer()).score(tree_of(text.replace("|", "")), spans, **options)[-1]

    return score
