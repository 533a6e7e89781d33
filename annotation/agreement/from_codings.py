"""Agreement of codings files, with no study."""

from collections import Counter, defaultdict
from pathlib import Path

from annotation.agreement.spelling import Spellings, infer_question, number_coders
from annotation.clauses import Clause, answers
from annotation.errors import Refusal
from annotation.files.codings import read_coded_rows
from annotation.files.columns import guess_columns
from annotation.files.reviews import Record
from annotation.files.rows import Table
from annotation.scheme import Question
from annotation.stats.comparison import CodedReview, Comparison
from annotation.stats.report import Agreement, Report


class CodingsFiles:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self._records: list[Record] = []
        self._coder_of = Spellings()

    def read(self, path: Path, table: Table) -> None:
        rows = read_coded_rows(table, guess_columns(table), path.name)
        found = [read for _, read in rows if isinstance(read, Record)]
        records = [record for record in found if record.clauses]
        reasons = Counter(record.uncoded for record in found if record.uncoded)
        left_out = [f"Left out {count:,}: {why[0].lower()}{why[1:]}." for why, count in reasons.items()]
        if not records:
            raise Refusal(" ".join(["No review in it has clauses.", *left_out]))
        changes = Counter(note for record in records for note in record.notes) if table.foreign else {}
        self.notes += [f"{path}: {note}" for note in left_out]
        self.notes += [f"{path}: {note} ({count:,})." for note, count in changes.items()]
        for record in records:
            record.place, record.coder = f"{path}: {record.place}", self._coder_of[record.coder]
        self._records += records

    def report(self, level: str) -> Report:
        coders = number_coders(record.coder for record in self._records)
        questions = _respell([clause for record in self._records for clause in record.clauses or []])
        reviews = []
        for number, records in enumerate(_by_review(self._records)):
            codings: dict[int, list[Clause]] = {}
            for record in records:
                if codings.setdefault(coders[record.coder], record.clauses or []) != record.clauses:
                    raise Refusal(
                        f"{record.place}: “{record.coder}” has already coded this review differently. "
                        "Give each coder a name of their own, and each review an id."
                    )
            reviews.append(CodedReview(number, records[0].text, codings))
        comparison = Comparison.of(reviews, questions)
        if alone := len(reviews) - len(comparison):
            self.notes.append(
                f"Left out {alone:,} of {len(reviews):,} reviews: no second coder has their text and id."
            )
        return Agreement(comparison).details(list(coders), level)


def _respell(clauses: list[Clause]) -> list[Question]:
    """Leaves the clauses with only their spans and answers, each spelt one way, and gives the questions."""
    name_of, given = Spellings(), defaultdict(list)
    for clause in clauses:
        clause.pop("meta", None)
        for name in answers(clause):
            given[name_of[name]].append((clause, clause.pop(name)))
    questions = []
    for name, entries in given.items():
        question, spelt = infer_question(name, [answer for _, answer in entries])
        questions.append(question)
        for (clause, _), answer in zip(entries, spelt, strict=True):
            clause[name] = answer
    return questions


def _by_review(records: list[Record]) -> list[list[Record]]:
    """Codings match by their text and, where given, their id."""
    ids = defaultdict(set)
    for record in records:
        if record.id:
            ids[record.text].add(record.id)
    reviews = defaultdict(list)
    for record in records:
        if not record.id and len(ids[record.text]) > 1:
            raise Refusal(f"{record.place}: Several reviews have this text. Add an id to say which this is.")
        reviews[record.id or min(ids[record.text], default=""), record.text].append(record)
    return [reviews[key] for key in sorted(reviews)]
