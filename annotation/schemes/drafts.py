"""The codebook form. It holds a whole draft, so adding a row or being refused loses nothing typed.

Question 0's title is the field `0-title`, and the key of its label 2 is `0-2-key`.
"""

from itertools import count, takewhile
from typing import Any, get_args

import msgspec
from django.http import QueryDict

from annotation.errors import Refusal
from annotation.scheme import SYMBOLS, Colour, Scheme

COLOURS = get_args(Colour)
KINDS = {
    "nominal": "One label",
    "ordinal": "One label, on a scale in this order",
    "several": "Any number of labels",
}


def read_draft(fields: QueryDict) -> tuple[Scheme, str]:
    """The draft, changed by whichever of its buttons was pressed, and the field to put the cursor in."""
    questions = [_question(fields, str(number)) for number in _numbers(fields, "{}-title")]
    data = {"unit": fields.get("unit"), "guidance": typed(fields, "guidance"), "questions": questions}
    try:
        focus = _press(questions, *fields.get("press", "save").split())
        return Scheme.from_json(data), focus
    except (msgspec.ValidationError, LookupError, TypeError, ValueError):
        raise Refusal("That form is not the codebook's. Reload the page.") from None


def typed(fields: QueryDict, name: str) -> str:
    return fields.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()


def _numbers(fields: QueryDict, name: str) -> list[int]:
    return list(takewhile(lambda number: name.format(number) in fields, count()))


def _question(fields: QueryDict, row: str) -> dict[str, Any]:
    return {
        **{part: typed(fields, f"{row}-{part}") for part in ("name", "title", "kind", "guidance")},
        "retired": f"{row}-retired" in fields,
        "labels": [_label(fields, f"{row}-{number}") for number in _numbers(fields, row + "-{}-name")],
    }


def _label(fields: QueryDict, row: str) -> dict[str, Any]:
    return {
        **{
            part: typed(fields, f"{row}-{part}")
            for part in ("value", "name", "colour", "symbol", "definition")
        },
        **{part: f"{row}-{part}" in fields for part in ("exclusive", "retired")},
        "key": typed(fields, f"{row}-key").lower(),
    }


def _press(questions: list[dict[str, Any]], button: str, question: str = "0", label: str = "0") -> str:
    row, place = int(question), int(label)
    match button:
        case "add-question":
            questions.append({"name": "", "title": "", "labels": [_new_label(0), _new_label(1)]})
            return f"{len(questions) - 1}-title"
        case "remove-question":
            del questions[row]
        case "add-label":
            labels = questions[row]["labels"]
            labels.append(_new_label(len(labels)))
            return f"{row}-{len(labels) - 1}-name"
        case "remove-label":
            del questions[row]["labels"][place]
            return f"{row}-title"
        case "raise-label":
            labels = questions[row]["labels"]
            labels.insert(place - 1, labels.pop(place))
            return f"{row}-{place - 1}-name"
    return ""


def _new_label(place: int) -> dict[str, str]:
    colour, symbol = COLOURS[-1 - place % len(COLOURS)], SYMBOLS[place % len(SYMBOLS)]
    return {"value": "", "name": "", "colour": colour, "symbol": symbol}
