"""What `linear` sees in a clause. A feature's name begins with its kind."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from sys import intern
from typing import Any, NamedTuple

from annotation.clauses import span
from scoring.language.aspects import Votes, aspect_votes
from scoring.language.cues import Cues, Reader
from scoring.learners.weighing import Features
from scoring.parsed import Parsed
from scoring.rules.phrase import FIRM
from scoring.rules.score import Score
from scoring.scorers import get_scorer


class _Clause(NamedTuple):
    """As the rules read it."""

    words: range
    score: Score
    votes: Votes
    cues: Cues

    @property
    def aspect(self) -> str:
        return max(self.votes, key=self.votes.__getitem__)

    @property
    def verdict(self) -> str:
        return _verdict(self.score.value or 0)

    @property
    def gist(self) -> Counter[str]:
        return Counter([self.aspect, f"{self.score.polarity}", f"{self.aspect} {self.score.polarity}"])


def features(review: Parsed) -> list[Features]:
    tree, spans = review.tree, review.spans
    scores = get_scorer().score(tree, spans, drug=review.drug, condition=review.condition, explain=True)
    votes = aspect_votes(tree, spans, review.drug, review.condition, review.sections)
    extents = [tree.within(*span) for span in spans]
    cues = map(Reader(tree, review.drug, review.condition).cues, extents)
    clauses = list(map(_Clause, extents, scores, votes, cues))
    drift = sum((clause.gist for clause in clauses), Counter[str]())
    rows = (
        _wording(review, place, clause.words)
        | _by_rules(clause)
        | _neighbours(review, clauses, place)
        | {f"review {name}": count / len(clauses) for name, count in (drift - clause.gist).items()}
        for place, clause in enumerate(clauses)
    )
    return [{intern(name): value for name, value in row.items()} for row in rows]  # shared names save memory


def _wording(review: Parsed, place: int, words: range) -> Features:
    tree, (start, end) = review.tree, span(review.clauses[place])
    return {
        **_bag("word", _words(review, words)),
        **_bag("pair", _pairs(review, words)),
        **_bag("letters", _letters(tree.words[words.start : words.stop])),
        **_bag("concept", (concept.type for concept in tree.concepts if start <= concept.start < end)),
        **_bag("condition", review.condition.lower().split()),
        **_each("place", _place(review, place, words)),
    }


def _by_rules(clause: _Clause) -> Features:
    cued, verdict = sorted(clause.cues.all), clause.verdict
    signs = _each("cue", cued) | _each("trace", _trace(clause.score))
    return {
        **signs,
        **_each("main", sorted(clause.cues.main)),
        **_each("cues", map("&".join, combinations(cued, 2))),
        **_each("rules", [verdict, clause.aspect, f"{clause.aspect} {verdict}"]),
        "rules value": clause.score.value or 0,
        **_shares("votes sharp", clause.votes, 1),
        **_shares("votes soft", clause.votes, 2.5),
        # "Sleep" in a complaint is another matter than "sleep" in praise.
        **_each(f"toned {verdict[0]}", signs),
        **_shares(f"tonedvotes {verdict[0]}", clause.votes, 2.5),
    }


def _neighbours(review: Parsed, clauses: list[_Clause], place: int) -> Features:
    row: Features = {}
    for step in (-1, 1):
        if 0 <= place + step < len(clauses):
            other, link = clauses[place + step], _opener(review, clauses[max(place, place + step)].words)
            row |= _each(f"near {step}", [other.aspect, f"{link} {other.aspect}", f"{link} {other.verdict}"])
            row |= _each(f"nearcue {step}", sorted(other.cues.all))
            row |= _bag(f"nearword {step}", review.tree.lemmas[other.words.start : other.words.stop])
    return row


def _each(kind: str, names: Iterable[str]) -> Features:
    return {f"{kind} {name}": 1.0 for name in names}


def _bag(kind: str, names: Iterable[str]) -> Features:
    """Of length 1, so that a long clause does not outweigh the rest."""
    present = dict.fromkeys(names)
    share = 1 / math.sqrt(len(present) or 1)
    return {f"{kind} {name}": share for name in present}


def _shares(kind: str, votes: Votes, softness: float) -> Features:
    most = max(votes.values())
    odds = {aspect: math.exp((count - most) / softness) for aspect, count in votes.items()}
    return {f"{kind} {aspect}": each / sum(odds.values()) for aspect, each in odds.items()}


def _verdict(value: float) -> str:
    return (
        "0" if not value else ("+" if value > 0 else "-") * (1 + (abs(value) >= FIRM) + (abs(value) >= 0.9))
    )


def _words(review: Parsed, words: range) -> Iterator[str]:
    tree, denied = review.tree, False
    for word in words:
        yield tree.words[word]
        yield f"{'not ' * denied}({tree.lemmas[word]})"
        denied = tree.lemmas[word] in ("no", "not", "never", "without") or (
            denied and tree.words[word].isalnum()
        )
        if tree.heads[word] not in words:
            yield f"root {tree.lemmas[word]}"
            yield f"root {tree.tags[word]}"


def _pairs(review: Parsed, words: range) -> Iterator[str]:
    tree = review.tree
    yield from map(" ".join, pairwise(["^", *tree.lemmas[words.start : words.stop]]))
    yield from map(" ".join, pairwise(["^", *tree.tags[words.start : words.stop]]))
    for word in words:
        if (head := tree.heads[word]) in words:
            yield f"{tree.lemmas[head]}>{tree.relations[word]}"
            yield f"{tree.lemmas[head]}>{tree.lemmas[word]}"


def _letters(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        padded = f"<{word}>"
        yield from (padded[start : start + 4] for start in range(len(padded) - 3))


def _trace(score: Score) -> Iterator[str]:
    if score.trace is None:
        return
    trace: dict[str, Any] = score.trace
    verdict = _verdict(score.value or 0)[0]
    yield f"decided {trace['decided_by']['rule']} {verdict}"
    for step in trace["steps"]:
        yield f"{step['rule']} {_verdict(step['result'])[0]}"
    for word in trace["words"]:
        yield from word["classes"]
        if word["prior"]:
            yield f"prior {_verdict(word['prior'])}"
            yield f"source {word['source']} {_verdict(word['prior'])[0]}"
        if word["value"]:
            yield f"value {_verdict(word['value'])}"


def _opener(review: Parsed, words: range) -> str:
    tree = review.tree
    if not words or words.start == 0:
        return "."
    if tree.words[words.start] in ("but", "however", "yet"):
        return "but"
    return "." if tree.tags[words.start - 1] == "." else "and"


def _place(review: Parsed, place: int, words: range) -> Iterator[str]:
    yield f"from start {min(place, 3)}"
    yield f"from end {min(len(review.clauses) - 1 - place, 2)}"
    yield f"length {len(words).bit_length()}"
    start = review.clauses[place]["start"]
    yield from (f"in {each['name']}" for each in review.sections if each["start"] <= start < each["end"])
