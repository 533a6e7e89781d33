"""The two baselines of Na & Kyaing (2015), section 4.2."""

from scoring.learners.papers.words import NEGATIONS, extents, is_word, priors
from scoring.learners.weighing import Features, Weighing, support_vectors
from scoring.parsed import Parsed


def svm1() -> Weighing:
    return Weighing(words_and_negation, support_vectors)


def svm2() -> Weighing:
    return Weighing(with_signed_dependencies, support_vectors)


def words_and_negation(review: Parsed) -> list[Features]:
    """Which words are present, and whether the negations are odd in number."""
    rows = []
    for extent in extents(review):
        words = review.tree.words[extent.start : extent.stop]
        row = dict.fromkeys(filter(is_word, words), 1.0)
        if sum(word in NEGATIONS for word in words) % 2:
            row["(negation)"] = 1
        rows.append(row)
    return rows


def with_signed_dependencies(review: Parsed) -> list[Features]:
    """amod(drug, worst) adds amod(+,-). A neutral word counts as +."""
    tree, rows = review.tree, words_and_negation(review)
    for row, extent, values in zip(rows, extents(review), priors(review), strict=True):
        sign = {word: "-" if value < 0 else "+" for word, value in zip(extent, values, strict=True)}
        for word in extent:
            if tree.heads[word] in extent and is_word(tree.words[word]):
                relation = tree.relations[word].partition("_")[0]  # prep_for is of the type prep
                row[f"{relation}({sign[tree.heads[word]]},{sign[word]})"] = 1
    return rows
