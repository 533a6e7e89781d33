"""What `linear` sees in a clause. A feature's name begins with its kind."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from scoring.language.aspects import Votes, aspect_votes
from scoring.language.cues import Reader
from scoring.learners.weighing import Features
from scoring.parsed import Parsed
from scoring.rules.phrase import FIRM
from scoring.rules.score import Score
from scoring.scorers import get_scorer


def features(review: Parsed) -> list[Features]:
    tree, spans = review.tree, review.spans
    scores = get_scorer().score(tree, spans, drug=review.drug, condition=review.condition, explain=True)
    votes = aspect_votes(tree, spans, review.drug, review.condition, review.sections)
    aspects = [max(each, key=each.__getitem__) for each in votes]
    reader = Reader(tree, review.drug, review.condition)
    extents = [tree.within(*span) for span in spans]
    cues = [reader.cues(words) for words in extents]
    values = [score.value or 0.0 for score in scores]
    rows = []
    for place, (words, score, aspect) in enumerate(zip(extents, scores, aspects, strict=True)):
        start, end = spans[place]
        verdict = _verdict(values[place])
        cued = sorted(cues[place].all)
        row = {
            **_bag("word", _words(review, words)),
            **_bag("pair", _pairs(review, words)),
            **_bag("letters", _letters(tree.words[words.start : words.stop])),
            **_bag("concept", (c.type for c in tree.concepts if start <= c.start < end)),
            **_each("cue", cued),
            **_each("main", sorted(cues[place].main)),
            **_each("cues", (f"{a}&{b}" for at, a in enumerate(cued) for b in cued[:at])),
            **_each("trace", _trace(score)),
            **_each("rules", [verdict, aspect, f"{aspect} {verdict}"]),
            "rules value": values[place],
            **_shares("votes sharp", votes[place], 1),
            **_shares("votes soft", votes[place], 2.5),
            **_each("place", _place(review, place, words)),
            **_bag("condition", review.condition.lower().split()),
        }
        # "Sleep" in a complaint is another matter than "sleep" in praise.
        toned = [name for name in row if name.startswith(("cue ", "trace "))]
        row |= _each(f"toned {verdict[0]}", toned) | _shares(f"tonedvotes {verdict[0]}", votes[place], 2.5)
        opener = _opener(review, words)
        for step in (-1, 1):
            if 0 <= (other := place + step) < len(spans):
                link = opener if step < 0 else _opener(review, extents[other])
                near = [aspects[other], f"{link} {aspects[other]}", f"{link} {_verdict(values[other])}"]
                row |= _each(f"near {step}", near)
                row |= _each(f"nearcue {step}", sorted(cues[other].all))
                row |= _bag(f"nearword {step}", tree.lemmas[extents[other].start : extents[other].stop])
        others = [other for other in range(len(spans)) if other != place]
        for other in others:
            for name in (
                aspects[other],
                scores[other].polarity,
                f"{aspects[other]} {scores[other].polarity}",
            ):
                row[f"review {name}"] = row.get(f"review {name}", 0) + 1 / (len(others) + 1)
        rows.append(row)
    return rows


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
