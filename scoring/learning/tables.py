"""The papers' tables, for pages and commands. With no scheme, questions and labels keep their own names."""

from collections.abc import Iterator, Sequence
from typing import Any

from annotation.scheme import Scheme
from scoring.evaluation.tables import BY_LABEL, OVERALL, Cell, Table
from scoring.learners.model import Model
from scoring.learners.protocol import Result, t_tests

NO_SCHEME = Scheme(())


def comparisons(results: Sequence[Result], scheme: Scheme = NO_SCHEME) -> Iterator[Table]:
    for question in dict.fromkeys(result.question for result in results):
        mine, title = [each for each in results if each.question == question], _title(scheme, question)
        overall: list[list[Cell]] = [
            [each.scorer, *(getattr(each.figures, name) for name in OVERALL)] for each in mine
        ]
        yield Table(title, ["Scorer"], [*OVERALL.values()], overall)
        tests: list[list[Cell]] = [[one.scorer, other.scorer, *test] for one, other, test in t_tests(mine)]
        if tests:
            yield Table(f"{title}: t-tests", ["Scorer", "Against"], ["Gain", "t", "p", "Corrected p"], tests)
        by_label: list[list[Cell]] = [
            [each.scorer, _label(scheme, question, label), its.gold, its.precision, its.recall, its.f1]
            for each in mine
            for label, its in each.figures.labels.items()
        ]
        yield Table(f"{title} by label", ["Scorer", "Label"], ["Clauses", *BY_LABEL.values()], by_label)


def coefficients(model: Model, scheme: Scheme = NO_SCHEME) -> Iterator[Table]:
    """Khoo et al.'s Table 2 for each label, if the model is their regression."""
    tables: list[dict[str, Any]] = model.fit.facts.get("coefficients", [])
    for table in tables:
        question = table["question"]
        outcome = f"{_title(scheme, question)} = {_label(scheme, question, table['label'])}"
        yield Table(
            f"Coefficients for {outcome} (base rate {table['base_rate']:.3f})",
            ["Scorer", "Term"],
            ["B", "S.E.", "Wald", "df", "Sig."],
            [
                [model.name, row["term"], row["b"], row["standard_error"], row["wald"], 1, row["p"]]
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
