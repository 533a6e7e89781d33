"""The jobs that measure learners without keeping a model: the learning curve, and the papers' protocol."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from annotation.counting import counted
from annotation.errors import Refusal
from annotation.models import Job, Split, Study
from annotation.scheme import Scheme
from scoring.evaluation import basis
from scoring.evaluation.tables import Cell, Table
from scoring.learners import catalogue, protocol, validation
from scoring.learners.method import portion
from scoring.learners.model import Training, train
from scoring.learning import gold, storing
from scoring.learning.reading import progress_of, read_gold


def draw_curve(job: Job, study: Study) -> None:
    progress, mark, scheme = progress_of(job), gold.mark(study), study.scheme
    reviews = read_gold(gold.development_gold(study), portion(progress, 0, 0.1))
    training = Training("linear", reviews, scheme.asked, portion(progress, 0.1, 0.2))
    points = list(validation.learning_curve(training, progress=portion(progress, 0.2, 1)))
    curves = [
        {
            "title": scheme.question(asked.name).title,
            "measure": "mean F1" if asked.several else "accuracy",
            "points": [
                {"reviews": point.reviews} | msgspec.to_builtins(point.figures[asked.name])
                for point in points
            ],
        }
        for asked in training.task.questions
    ]
    chosen = basis.describe(study, Split.DEVELOPMENT)["model_chosen"]
    _keep(job, study, mark, {"reviews": len(reviews), "model_chosen": chosen, "curves": curves})


def cross_validate(job: Job, study: Study) -> None:
    progress, mark, scheme, names = progress_of(job), gold.mark(study), study.scheme, job.params["scorers"]
    described = basis.describe(study, Split.DEVELOPMENT)
    reviews = read_gold(basis.fair_gold(study, Split.DEVELOPMENT), portion(progress, 0, 0.1))
    neural = storing.newest(study).get("neural")
    encoder = neural.encoder if neural else catalogue.ENCODER
    results, share = [], 0.85 / len(names)
    for done, name in enumerate(names):
        part = portion(progress, 0.1 + done * share, 0.1 + (done + 1) * share)
        options = {"encoder": encoder} if name == "neural" else {}
        results += protocol.cross_validate(name, reviews, protocol.PAPER_FOLDS, part, **options)
    if not results:
        raise Refusal("None of those scorers answers this study's questions.")
    tables = list(_comparisons(scheme, results))
    if "khoo" in names:
        fitted = train("khoo", reviews, scheme.asked, portion(progress, 0.95, 1))
        tables += (_coefficients(scheme, table) for table in fitted.fit.facts["coefficients"])
    chosen = described["model_chosen"]
    notes = [
        *(["These reviews and their gold are made up."] if study.is_demo else []),
        f"{protocol.PAPER_FOLDS}-fold cross-validation, grouped by review, on "
        f"{counted(len(reviews), 'gold review')} of the development split.",
        f"Coded reviews that awaited adjudication: {described['awaiting_adjudication']:,}.",
        *([f"Left out as no fair sample: {chosen:,} that a model chose for coding."] if chosen else []),
        "The t-tests are two-sided and paired by fold, on accuracy, or on mean F1 where several labels can "
        "apply. Folds share most of their training data, which the corrected p allows for "
        "(Nadeau & Bengio, 2003). Intervals are 95%, from resampling whole reviews.",
        *([f"The encoder of “neural” is {encoder}."] if "neural" in names else []),
    ]
    _keep(job, study, mark, {"scorers": names, "tables": tables, "notes": notes, "results": results})


def _comparisons(scheme: Scheme, results: Sequence[protocol.Result]) -> Iterator[Table]:
    for question in dict.fromkeys(result.question for result in results):
        mine, title = [each for each in results if each.question == question], _title(scheme, question)
        overall: list[list[Cell]] = []
        by_label: list[list[Cell]] = []
        for result in mine:
            of = result.figures
            overall.append([result.scorer, of.accuracy, of.macro_precision, of.macro_recall, of.macro_f1])
            by_label += (
                [result.scorer, _label(scheme, question, label), its.gold, its.precision, its.recall, its.f1]
                for label, its in of.labels.items()
            )
        yield Table(title, ["Scorer"], ["Accuracy", "Macro precision", "Macro recall", "Macro F1"], overall)
        tests: list[list[Cell]] = [
            [one.scorer, other.scorer, *test] for one, other, test in protocol.t_tests(mine)
        ]
        if tests:
            yield Table(f"{title}: t-tests", ["Scorer", "Against"], ["Gain", "t", "p", "Corrected p"], tests)
        yield Table(
            f"{title} by label", ["Scorer", "Label"], ["Clauses", "Precision", "Recall", "F1"], by_label
        )


def _coefficients(scheme: Scheme, table: dict[str, Any]) -> Table:
    question = table["question"]
    outcome = f"{_title(scheme, question)} = {_label(scheme, question, table['label'])}"
    return Table(
        f"Coefficients for {outcome} (base rate {table['base_rate']:.3f})",
        ["Scorer", "Term"],
        ["B", "S.E.", "Wald", "df", "Sig."],
        [
            ["khoo", row["term"], row["b"], row["standard_error"], row["wald"], 1, row["p"]]
            for row in table["terms"]
        ],
    )


def _title(scheme: Scheme, question: str) -> str:
    """Khoo's derived question is in no scheme."""
    titles = {each.name: each.title for each in scheme.questions}
    return titles.get(question, question.replace("_", " ").capitalize())


def _label(scheme: Scheme, question: str, value: str) -> str:
    labels = (label for each in scheme.questions if each.name == question for label in each.labels)
    return next((label.name for label in labels if label.value == value), value)


def _keep(job: Job, study: Study, mark: str, content: dict[str, Any]) -> None:
    plain = msgspec.json.decode(msgspec.json.encode(content))  # which also turns NaN into null
    study.experiments.update_or_create(kind=job.kind, defaults={"content": plain, "gold_mark": mark})
