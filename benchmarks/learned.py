"""How the learners do on reviews that they have not seen, and what uncertainty sampling saves.

The rules, whose reading `linear` learns from, were tuned on the tuning part. So only the held-out part is
tested, a fifth at a time, by a model that learns from the tuning part and the other four fifths.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from annotation.stats.resampling import Estimate
from benchmarks.figures import Figure
from benchmarks.labelled import parts
from benchmarks.learned_sampling import savings
from scoring.learners.boundaries import cross_validate_splitter
from scoring.learners.catalogue import LEARNERS
from scoring.learners.gold_files import parsed_gold
from scoring.learners.model import Training, train
from scoring.learners.protocol import cross_validate, t_test
from scoring.learners.task import Task
from scoring.learners.validation import folds, headline, measured
from scoring.parsed import Parsed
from scoring.rules.score import Score

MEASURES = {
    "polarity": "Polarity accuracy",
    "aspect": "Aspect accuracy",
    "categories": "PsyTAR categories, mean F1",
    "negative_or_side_effect": "PsyTAR negative or side effect, F1",
}
TARGETS = {
    "linear": {"polarity": 0.80, "aspect": 0.76, "categories": 0.68},
    "neural": {"polarity": 0.89, "aspect": 0.85, "categories": 0.77},
}


def run(data: Path | None) -> Iterator[Figure]:
    tuning, held_out = labelled(data, "dev")
    everything = tuning + held_out
    began, processor = perf_counter(), process_time()
    train("linear", everything)
    note = f"{process_time() - processor:.1f} s of processor time"
    yield Figure(
        "Training linear on dev.jsonl, parsing aside", perf_counter() - began, "s", at_most=20, note=note
    )

    sentences = labelled(data, "psytar", alone=True)
    for part in ((tuning, held_out), sentences):
        yield from _held_out("linear", *part)
        yield from _tf_idf(*part)
    for name in LEARNERS:
        if name.startswith(("svm", "mondal", "khoo")):
            yield from _held_out(name, tuning, held_out)
        if name.startswith("khoo"):
            yield from _held_out(name, *sentences)

    contest = cross_validate_splitter(everything)
    yield Figure("Boundary F1, cross-validated: learned", contest.model, note=f"rules {contest.rules:.3f}")
    yield from _as_in_the_paper(everything)
    for name in ("linear", "svm2"):  # the second gets no head start from the rules
        yield from savings(name, everything)


def labelled(data: Path | None, name: str, alone: bool = False) -> tuple[list[Parsed], list[Parsed]]:
    """The tuning part and the held-out part."""
    if data is None:
        raise SystemExit("Learners need labelled reviews: give --data a folder that holds clauses/dev.jsonl.")
    split = parts(data / "clauses" / f"{name}.jsonl")
    return parsed_gold(split["tuning"], alone), parsed_gold(split["held out"], alone)


def figures(
    name: str, task: Task, reviews: Sequence[Parsed], scores: Sequence[list[Score]]
) -> Iterator[Figure]:
    for asked in task.questions:
        measure = measured(asked, reviews, scores)
        figure = headline(asked, measure)
        note = _interval(figure)
        if name in TARGETS and asked.several:
            note += "; " + ", ".join(f"{label} {of.f1.value:.2f}" for label, of in measure.labels.items())
        target = TARGETS.get(name, {}).get(asked.name)
        yield Figure(
            f"{MEASURES[asked.name]}, held out: {name}", figure.value or 0, at_least=target, note=note
        )


def _interval(figure: Estimate) -> str:
    return f"95% interval {figure.low:.3f} to {figure.high:.3f}, n = {figure.n:,}"


def _held_out(name: str, tuning: list[Parsed], held_out: list[Parsed]) -> Iterator[Figure]:
    training = Training(name, held_out + tuning)
    always = range(len(held_out), len(training.reviews))
    tested, scores = [], []
    for learn, held in folds(held_out):
        scores += training.scores(training.model([*always, *learn]), held)
        tested += [held_out[place] for place in held]
    yield from figures(name, training.task, tested, scores)


def _tf_idf(tuning: list[Parsed], held_out: list[Parsed]) -> Iterator[Figure]:
    """The outside baseline, on the same folds. Rare categories need their classes balanced."""

    def texts(reviews: Sequence[Parsed]) -> list[str]:
        return [review.tree.text[start:end] for review in reviews for start, end in review.spans]

    task = Task.of(tuning)
    svm = LinearSVC(class_weight="balanced" if task.questions[0].several else None, random_state=0)
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), OneVsRestClassifier(svm))
    tested, scores = [], []
    for learn, held in folds(held_out):
        known = tuning + [held_out[place] for place in learn]
        model.fit(texts(known), task.gold(known))
        for review in (held_out[place] for place in held):
            labels = [
                {
                    asked.name: asked.answer(row[at], np.zeros(len(asked.labels)))
                    for asked, at in task.columns()
                }
                for row in model.decision_function(texts([review]))
            ]
            tested.append(review)
            scores.append([Score(None, None, labels=each) for each in labels])
    yield from figures("TF-IDF SVM", task, tested, scores)


def _as_in_the_paper(reviews: list[Parsed]) -> Iterator[Figure]:
    """Na & Kyaing's Table 6."""
    earlier = None
    for name in ("svm1", "svm2", "paper"):
        (result,) = (each for each in cross_validate(name, reviews) if each.question == "polarity")
        note = ""
        if earlier and (test := t_test(result.by_fold, earlier.by_fold)):
            note = f"against {earlier.scorer}: t = {test.t:.2f}, p = {test.p:.2g}"
        yield Figure(f"Polarity accuracy, 10 folds: {name}", result.figures.accuracy.value or 0, note=note)
        earlier = result
