"""Agreement of tables with a row for each unit and coder, and a column for each question."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from pathlib import Path

import numpy as np

from annotation.agreement.spelling import Answer, Spellings, infer_question, number_coders
from annotation.errors import Refusal
from annotation.files import names
from annotation.files.rows import Row, Table, as_text
from annotation.stats.labels import LabelAgreement
from annotation.stats.ratings import Ratings
from annotation.stats.report import Report, question_details
from annotation.stats.resampling import Integers, Resamples
from annotation.stats.scales import Scale

UNIT = ("unit", "unitid", "item", "itemid", "clauseid", "postid", "id")
CODER = ("coder", "coderid", "rater", "raterid", "annotator", "annotatorid")
REVIEW = ("reviewid", "review")
NOT_A_QUESTION = re.compile(r"id|text|clause|sentence|notes?|comments?|remarks?|(?:column|unnamed)\d+")

MOST_UNITS = 1_000_000

Key = tuple[str, str, str]  # review, unit and coder


class UnitTables:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._answers: dict[str, dict[Key, Answer]] = defaultdict(dict)  # by question
        self._name_of, self._coder_of, self._id_of = Spellings(), Spellings(), Spellings()

    def read(self, path: Path, table: Table) -> None:
        unit, coder, review = (names.find(table.columns, *known) for known in (UNIT, CODER, REVIEW))
        if not unit:
            raise Refusal(
                "It needs either “clauses”, or the columns “unit”, “coder” and one for each question."
            )
        rest = [column for column in table.columns if column not in (unit, coder, review)]
        ignored = [column for column in rest if NOT_A_QUESTION.fullmatch(names.plain(column))]
        self.notes += [f"{path}: “{column}” is not taken for a question." for column in ignored]
        questions = {column: self._answers[self._name_of[column]] for column in rest if column not in ignored}
        for row in table:
            key = self._id_of[row.text(review)], self._id_of[row.text(unit)], self._coder_of[row.text(coder)]
            if (key[1], key[2]) == (unit, coder):  # the header again, where files were joined
                continue
            for column, value in zip((review, unit, coder), key, strict=True):
                if column and not value:
                    raise Refusal(f"{row.place}: “{column}” is empty.")
            key = (key[0] or key[1], key[1], key[2] or self._coder_of[path.stem])
            for column, given in questions.items():
                if (answer := _answer(row, column)) != "" and given.setdefault(key, answer) != answer:
                    raise Refusal(
                        f"{row.place}: “{key[2]}” has already given unit “{key[1]}” another “{column}”. "
                        "Each unit and coder needs one row, and the coder's name goes in a column “coder”."
                    )

    def report(self, level: str) -> Report:
        keys = list(dict.fromkeys(key for given in self._answers.values() for key in given))
        if not keys:
            raise Refusal("There are no labels. Beside “unit” and “coder”, give a column for each question.")
        coders = number_coders(key[2] for key in keys)
        if len(coders) < 2:
            raise Refusal(
                f"Every label is by “{keys[0][2]}”. Give a row for each unit and coder, "
                "with the coder's name in a column “coder”, or a file for each coder."
            )
        keys.sort(key=lambda key: (key[0], key[1], coders[key[2]]))
        review, unit = _numbered(key[0] for key in keys), _numbered(key[:2] for key in keys)
        coder, units = np.array([coders[key[2]] for key in keys]), int(unit[-1]) + 1
        if units > MOST_UNITS:
            raise Refusal(f"There are {units:,} units. The limit is {MOST_UNITS:,}.")

        resamples, questions = Resamples(int(review[-1]) + 1), {}
        for name, given in self._answers.items():
            scale, label = Scale.encode(*infer_question(name, [given.get(key) for key in keys]))
            ratings = Ratings(review, unit, coder, label, len(scale.choices)).where(label >= 0)
            questions[name] = question_details(LabelAgreement(scale, ratings, resamples), list(coders), level)
        grouped = {"reviews": resamples.reviews} if resamples.reviews < units else {}
        return {**grouped, "units": units, "coders": len(coders), "questions": questions}


def _answer(row: Row, column: str) -> Answer:
    cell = row.cells.get(column)
    return list(map(as_text, cell)) if isinstance(cell, list) else row.text(column).strip()


def _numbered(keys: Iterable[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
