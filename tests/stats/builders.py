"""Small studies written as strings."""

import numpy as np

from annotation.clauses import cut
from annotation.presets import DEFAULT
from annotation.scheme import Label, Question
from annotation.stats.comparison import CodedReview, Comparison
from annotation.stats.labels import LabelAgreement
from annotation.stats.ratings import Ratings
from annotation.stats.resampling import Resamples
from annotation.stats.scales import Scale


def question(values, kind="ordinal"):
    return Question("q", "Q", tuple(Label(value, value) for value in values), kind)


def by_unit(*units):
    """A string for each unit, with a character for each coder."""
    cells = "".join(units)
    scale, numbers = Scale.encode(question(sorted(set(cells) - {"."})), cells)
    ratings = Ratings.from_matrix(numbers.reshape(len(units), -1), len(scale.choices))
    return LabelAgreement(scale, ratings, Resamples(len(units), 200))


def by_coder(*coders):
    return by_unit(*map("".join, zip(*coders, strict=True)))


def values(labels):
    return {name: estimate.value for name, estimate in labels.statistics("nominal").items()}


def coding(text, starts, **answers):
    spans = cut(text, starts)
    return [
        {"start": start, "end": end, **{name: given[n] for name, given in answers.items()}}
        for n, (start, end) in enumerate(spans)
    ]


def compare(*reviews, questions=DEFAULT.questions):
    """Each review is its text and then its codings."""
    coded = [CodedReview(n, text, dict(enumerate(codings))) for n, (text, *codings) in enumerate(reviews)]
    return Comparison.of(coded, questions)


def random_reviews(seed, count, coders=(2, 4), labels="abc"):
    random = np.random.default_rng(seed)
    for number in range(count):
        text = f"{number:03} " + " ".join("w" * random.integers(1, 6) for _ in range(random.integers(1, 9)))
        starts = [at + 1 for at, character in enumerate(text) if character == " "]
        yield (
            text,
            *(
                coding(
                    text,
                    [s for s in starts if random.random() < 0.4],
                    q=random.choice(list(labels), 10).tolist(),
                )
                for _ in range(random.integers(*coders))
            ),
        )
