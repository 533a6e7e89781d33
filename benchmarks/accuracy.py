"""How often polarities, aspects and boundaries match labelled reviews, beside baselines."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from annotation.clauses import Clause, Span, span
from annotation.files.reviews import Record
from annotation.stats.resampling import Estimate
from benchmarks.figures import Figure
from benchmarks.labelled import Pairs, accuracy, f1, mean_recall, parts
from scoring.language.aspects import tag_aspects
from scoring.language.prepare import parse, suggest
from scoring.language.tree import Tree
from scoring.scorers import DEFAULT, SCORERS, get_scorer

TARGETS = {"Polarity accuracy": 0.76, "PsyTAR polarity": 0.78, "Aspect accuracy": 0.73, "Boundary F1": 0.92}
PSYTAR_COMPLAINTS = {"ADR", "WD", "INF"}

Result = tuple[str, str, Estimate]  # the measure, the method and its figure


def run(data: Path | None) -> Iterator[Figure]:
    if data is None:
        raise SystemExit(
            "Accuracy needs labelled reviews: give --data a folder that holds clauses/dev.jsonl."
        )
    reviews, psytar = parts(data / "clauses" / "dev.jsonl"), parts(data / "clauses" / "psytar.jsonl")
    for part in reviews:
        held_out = part == "held out"
        results = [*_clauses(reviews[part]), *_psytar(psytar[part])]
        if held_out:
            results += _trained(reviews["tuning"], reviews[part])
        for measure, target in TARGETS.items():
            for _, method, figure in (result for result in results if result[0] == measure):
                interval = (
                    "" if figure.low is None else f"95% interval {figure.low:.3f} to {figure.high:.3f}, "
                )
                yield Figure(
                    f"{measure}, {part}: {method}",
                    figure.value or 0.0,
                    at_least=target if held_out and method == DEFAULT else None,
                    note=f"{interval}n = {figure.n:,}",
                )


def _clauses(reviews: list[Record]) -> Iterator[Result]:
    parsed = list(zip(reviews, parse([review.text for review in reviews]), strict=True))
    for name in SCORERS:
        polarities = [_polarities(name, review, tree, _spans(review)) for review, tree in parsed]
        yield "Polarity accuracy", name, accuracy(_paired(reviews, "polarity", polarities))

    aspects = [tag_aspects(tree, _spans(review), review.drug, review.condition) for review, tree in parsed]
    yield "Aspect accuracy", DEFAULT, accuracy(_paired(reviews, "aspect", aspects))

    cuts = [(_starts(_spans(review)), suggest(tree, review)) for review, tree in parsed]
    yield "Boundary F1", DEFAULT, f1([(reference, _starts(found.clauses)) for reference, found in cuts])
    yield "Boundary F1", "our sentences only", f1([(ref, _starts(found.sentences)) for ref, found in cuts])


def _psytar(reviews: list[Record]) -> Iterator[Result]:
    """Each sentence is parsed and scored alone, with no drug or condition."""
    sentences = [
        [
            (review.text[slice(*span(each))], label)
            for each in review.clauses or []
            if (label := _psytar_label(each))
        ]
        for review in reviews
    ]
    trees = {tree.text: tree for tree in parse([text for review in sentences for text, _ in review])}
    for name in SCORERS:
        score = get_scorer(name).score
        pairs = [
            [(label, score(trees[text], [(0, len(text))])[0].polarity) for text, label in review]
            for review in sentences
        ]
        yield "PsyTAR polarity", name, mean_recall(pairs, ["positive", "negative"])


def _psytar_label(sentence: Clause) -> str | None:
    """Effective with no complaint, or a complaint and not effective. The rest are left out."""
    effective, complaint = "EF" in sentence["categories"], bool(PSYTAR_COMPLAINTS & {*sentence["categories"]})
    return None if effective == complaint else "positive" if effective else "negative"


def _trained(tuning: list[Record], held_out: list[Record]) -> Iterator[Result]:
    def texts(reviews: list[Record]) -> list[str]:
        return [review.text[start:end] for review in reviews for start, end in _spans(review)]

    for question in ("polarity", "aspect"):
        model = make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC(random_state=0)
        )
        model.fit(texts(tuning), [clause[question] for review in tuning for clause in review.clauses or []])
        predicted = iter(model.predict(texts(held_out)))
        answers = [list(islice(predicted, len(_spans(review)))) for review in held_out]
        yield (
            f"{question.title()} accuracy",
            "SVM trained on tuning",
            accuracy(_paired(held_out, question, answers)),
        )


def _polarities(name: str, review: Record, tree: Tree, spans: list[Span]) -> list[str | None]:
    scores = get_scorer(name).score(tree, spans, drug=review.drug, condition=review.condition)
    return [score.polarity for score in scores]


def _paired(reviews: list[Record], question: str, answers: Sequence[Sequence[str | None]]) -> Pairs:
    return [
        [(clause[question], answer) for clause, answer in zip(review.clauses or [], given, strict=True)]
        for review, given in zip(reviews, answers, strict=True)
    ]


def _spans(review: Record) -> list[Span]:
    return list(map(span, review.clauses or []))


def _starts(spans: list[Span]) -> set[int]:
    """A review's first clause always starts where it does, so that start is left out."""
    return {start for start, _ in spans[1:]}
