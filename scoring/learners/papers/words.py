"""What the papers' systems know of words: their priors, and negation."""

from collections.abc import Iterator, Sequence

from scoring.language.tree import Tree
from scoring.parsed import Parsed
from scoring.scorers import get_scorer

# Na & Kyaing's list. The tree spells "n't" out.
NEGATIONS = frozenset({"neither", "never", "no", "non", "nothing", "not", "none"})
ENDS_NEGATION = frozenset({"but", "however", "although", "though", ".", ",", ";", "!", "?"})


def extents(review: Parsed) -> list[range]:
    return [review.tree.within(*span) for span in review.spans]


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def priors(review: Parsed) -> list[list[float]]:
    """For each word of each clause, by the general and domain lexicons. A disorder counts −1."""
    scores = get_scorer("paper").score(
        review.tree, review.spans, drug=review.drug, condition=review.condition, explain=True
    )
    return [
        [word["prior"] for word in score.trace["words"]] if score.trace else [0.0] * len(words)
        for score, words in zip(scores, extents(review), strict=True)
    ]


def negated(tree: Tree, words: range, values: Sequence[float]) -> Iterator[float]:
    """The values, reversed from a negation to the next pause. A negation that reverses nothing counts −1."""
    sign, used = 1, True
    for word, value in zip(tree.words[words.start : words.stop], values, strict=True):
        if word in NEGATIONS:
            sign, used = -1, False
        elif word in ENDS_NEGATION:
            if not used:
                yield -1
            sign, used = 1, True
        elif value:
            used = True
            yield sign * value
    if not used:
        yield -1
