"""Names and labels as people type them into files, where no scheme says what they should be."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from annotation.errors import Refusal
from annotation.files.reviews import SPREADSHEET_ERROR
from annotation.scheme import POLARITIES, Label, Question
from annotation.stats.scales import NUMBER

Answer = str | list[str] | None

MISSING = {"", "na", "nan", "null", "–"}
MISSING_AMONG_NUMBERS = {"-", ".", "?", "n/a"}  # among words, each of these could be a label
DECIMAL_COMMA = re.compile(r"[+-]?[\d. ]+,(?!\d{3}$)\d+")  # "1,000" could be either
DECIMAL_POINT = re.compile(r"[+-]?[\d, ]*\.(?!\d{3}$)\d+")
WHOLE_NUMBER = re.compile(r"(\d+)\.0+")

MOST_LABELS = 2_000
MOST_CODERS = 300


class Spellings(dict[str, str]):
    """Gives each name as it was first spelt, whatever its letter case and spacing."""

    def __init__(self) -> None:
        self.first: dict[str, str] = {}

    def __missing__(self, name: str) -> str:
        tidy = " ".join(name.split())
        tidy = match[1] if (match := WHOLE_NUMBER.fullmatch(tidy)) else tidy
        self[name] = self.first.setdefault(unicodedata.normalize("NFKC", tidy).casefold(), tidy)
        return self[name]


def number_coders(names: Iterable[str]) -> dict[str, int]:
    coders = sorted(set(names), key=str.casefold)
    if len(coders) > MOST_CODERS:
        raise Refusal(f"There are {len(coders):,} coders. The limit is {MOST_CODERS}.")
    return {name: number for number, name in enumerate(coders)}


def infer_question(name: str, answers: Sequence[Answer]) -> tuple[Question, list[Answer]]:
    """The question that these answer, and the answers in its spelling. Polarities and numbers are ordered."""
    keys = [tuple(answer) if isinstance(answer, list) else answer for answer in answers]
    listed = {key: (key,) if isinstance(key, str) else key or () for key in dict.fromkeys(keys)}
    several = any(isinstance(key, tuple) for key in listed)
    typed = [label for labels in listed.values() for label in labels]
    spelling = Spellings()
    label_of = {label: spelling[_plain(label)] for label in typed if not _is_missing(label)}
    numbers = _numbers(
        {key: each for key, each in label_of.items() if each.lower() not in MISSING_AMONG_NUMBERS}
    )

    values = sorted(set(label_of.values()), key=str.casefold)
    ordered = False
    if values and {value.casefold() for value in values} <= set(POLARITIES):
        label_of = {label: value.casefold() for label, value in label_of.items()}
        values, ordered = list(POLARITIES), True
    elif numbers and all(numbers.values()):
        label_of = numbers
        values, ordered = sorted(set(numbers.values()), key=float), True
    if len(values) > MOST_LABELS:
        raise Refusal(
            f"“{name}” has {len(values):,} different labels. The limit is {MOST_LABELS:,}: "
            "round them, or remove it if it is no question."
        )

    labels = tuple(Label(value, value) for value in values)
    question = Question(name, name, labels, "several" if several else "ordinal" if ordered else "nominal")
    spelt: dict[object, Answer] = {}
    for key, given in listed.items():
        known = sorted({label_of[label] for label in given if label in label_of})
        if known or key == ():
            spelt[key] = known if several else known[0]
    return question, list(map(spelt.get, keys))


def _is_missing(label: str) -> bool:
    return label.strip().casefold() in MISSING or bool(SPREADSHEET_ERROR.fullmatch(label))


def _plain(label: str) -> str:
    """In ordinary letters, and without a closing full stop."""
    return unicodedata.normalize("NFKC", label.rstrip(". ") or label)


def _numbers(labels: dict[str, str]) -> dict[str, str]:
    """One spelling for each number, and none for a word. A column's decimal mark tells its thousands mark."""
    commas, points = (any(map(mark.fullmatch, labels.values())) for mark in (DECIMAL_COMMA, DECIMAL_POINT))
    thousands = " " + ("" if commas == points else "." if commas else ",")
    grouping = re.compile(rf"(?<=\d)[{thousands}](?=\d{{3}}\b)")
    numbers = {}
    for key, label in labels.items():
        label = grouping.sub("", label.replace("−", "-"))
        label = label.replace(",", ".") if commas else label
        numbers[key] = repr(float(label) + 0.0).removesuffix(".0") if NUMBER.fullmatch(label) else ""
    return numbers
