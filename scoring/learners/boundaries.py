"""A learned clause splitter. It chooses among the places where the rules cut or would let a coder cut."""

from collections.abc import Container, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np

from annotation.clauses import Span, cut
from annotation.errors import Refusal
from scoring.evaluation.marking import BOUNDARY, boundary_rows
from scoring.evaluation.measures import Marks
from scoring.language.grammar import FINITE
from scoring.language.prepare import suggest
from scoring.language.review import Section
from scoring.language.tree import Tree
from scoring.learners.method import Progress, quietly
from scoring.learners.task import FEWEST_CLAUSES, TooLittleGold
from scoring.learners.validation import Contest, contest, folds
from scoring.learners.weighing import Features, frequencies, matrix, places, read_each, solved
from scoring.parsed import Parsed

FIT = 0.3  # scikit-learn's C


class _Review(NamedTuple):
    text: str
    drug: str
    condition: str
    sections: Sequence[Section]


class _Candidates(NamedTuple):
    fixed: set[int]  # where a section starts
    by_rules: set[int]
    features: dict[int, Features]  # by offset


class Splitter(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    bias: float

    def split(self, tree: Tree, sections: Sequence[Section] = ()) -> list[Span]:
        return cut(tree.text, self._starts(_candidates(tree, sections)))

    def _starts(self, candidates: _Candidates) -> set[int]:
        return candidates.fixed | {
            start
            for start, row in candidates.features.items()
            if self.bias + sum(self.weights.get(name, 0) * value for name, value in row.items()) > 0
        }

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Splitter":
        try:
            return msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError:
            raise Refusal("This is not a trained splitter, or it is damaged. Train it again.") from None


def train_splitter(reviews: Sequence[Parsed], progress: Progress = quietly) -> Splitter:
    return _fit(reviews, _read(reviews, progress))


def cross_validate_splitter(
    reviews: Sequence[Parsed], progress: Progress = quietly, judged: Container[int] | None = None
) -> Contest:
    """F1 of clause starts, each review's first aside: on the reviews whose ids are `judged`, or on all."""
    read = _read(reviews, progress)
    found: dict[int, set[int]] = {}
    for learn, held in folds(reviews):
        splitter = _fit([reviews[place] for place in learn], [read[place] for place in learn])
        found |= {place: splitter._starts(read[place]) for place in held}
    kept = [place for place, review in enumerate(reviews) if judged is None or review.id in judged]

    def marks(starts: Iterable[set[int]]) -> Marks:
        pairs = enumerate(zip(kept, starts, strict=True))
        rows = (boundary_rows(number, _gold(reviews[place]), given) for number, (place, given) in pairs)
        return Marks.of([BOUNDARY], chain.from_iterable(rows))

    model, rules = marks(found[place] for place in kept), marks(read[place].by_rules for place in kept)
    return contest(model, rules, len(kept), "macro_f1")


def _gold(review: Parsed) -> set[int]:
    return {start for start, _ in review.spans[1:]}


def _read(reviews: Sequence[Parsed], progress: Progress) -> list[_Candidates]:
    return read_each(lambda review: _candidates(review.tree, review.sections), reviews, progress)


def _fit(reviews: Sequence[Parsed], read: Sequence[_Candidates]) -> Splitter:
    from sklearn.linear_model import LogisticRegression

    rows = [row for each in read for row in each.features.values()]
    cuts = [
        start in gold for gold, each in zip(map(_gold, reviews), read, strict=True) for start in each.features
    ]
    if min(sum(cuts), cuts.count(False)) < FEWEST_CLAUSES:
        raise TooLittleGold(
            f"There is too little gold to learn boundaries from. That needs {FEWEST_CLAUSES} places where "
            f"coders cut and as many where they did not. There are {sum(cuts)} and {cuts.count(False)}."
        )
    known = places(name for name, count in frequencies(rows).items() if count > 1)
    line = solved(LogisticRegression(C=FIT, max_iter=1000), matrix(rows, known), np.array(cuts))
    return Splitter(dict(zip(known, line.weights[:, 1].tolist(), strict=True)), float(line.bias[1]))


def _candidates(tree: Tree, sections: Sequence[Section]) -> _Candidates:
    prepared = suggest(tree, _Review(tree.text, "", "", sections))
    by_rules = {start for start, _ in prepared.clauses[1:]}
    sentences = {start for start, _ in prepared.sentences}
    fixed = by_rules & {start for start, _ in cut(tree.text, [each["start"] for each in sections])}
    starts = sorted({*by_rules, *prepared.split_hints} - fixed)
    words = [tree.within(0, start).stop for start in starts]
    edges = [0, *words, len(tree.words)]
    features = {}
    for place, (start, word) in enumerate(zip(starts, words, strict=True)):
        if 0 < word < len(tree.words):
            kind = "sentence" if start in sentences else "rule" if start in by_rules else "hint"
            names = _surroundings(tree, range(edges[place], word), range(word, edges[place + 2]))
            features[start] = dict.fromkeys([kind, *names, *(f"{kind} {name}" for name in names)], 1.0)
    return _Candidates(fixed, by_rules, features)


def _surroundings(tree: Tree, before: range, after: range) -> list[str]:
    """`before` and `after` reach to the neighbouring candidates."""
    word, words, tags = after.start, tree.words, tree.tags
    mark = "" if words[word - 1].isalnum() else words[word - 1]
    joint = f"{mark} {words[word] if tags[word] == 'CC' else ''}"
    shapes = [_shape(tree, before), _shape(tree, after)]
    crossing = [
        tree.relations[each].partition("_")[0]
        for each in after
        if 0 <= tree.heads[each] < word and words[each].isalnum()
    ]
    return [
        f"joint {joint}",
        f"last {words[word - 1]}",
        f"first {words[word]}",
        f"first two {' '.join(words[word : word + 2])}",
        f"tags before {' '.join(tags[max(0, word - 2) : word])}",
        *(f"tags after {' '.join(tags[word : word + count])}" for count in (1, 2, 3)),
        f"opening {words[before.start]}",
        f"capital {tree.text[tree.starts[word]].isupper()}",
        f"shapes {shapes}",
        f"joint {joint} before {shapes[0]}",
        f"joint {joint} after {shapes[1]}",
        f"length before {len(before).bit_length()}",
        f"length after {len(after).bit_length()}",
        *(f"crossing {relation}" for relation in crossing or ["none"]),
    ]


def _shape(tree: Tree, words: range) -> str:
    """Whether a subject and a finite verb come, and which comes first."""
    marks = (
        "S" if tree.relations[word].startswith("nsubj") else "V" if tree.tags[word] in FINITE else ""
        for word in words
    )
    return "".join(dict.fromkeys(marks))
