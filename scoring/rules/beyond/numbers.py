"""Figures that speak for themselves: readings that move, prices and marks out of ten."""

import re

from scoring.rules.phrase import sign
from scoring.rules.reading import Clause
from scoring.rules.rule import clause_rule

NUMBER = r"(\d{1,3}(?:,\d{3})+|\d{1,6}(?:\.\d{1,2})?)"
FROM_TO = re.compile(
    rf"\bfrom\b[^\d$]{{1,20}}{NUMBER}[^$]{{0,20}}?\bto\b[^\d$]{{1,12}}{NUMBER}", re.IGNORECASE
)
PRICE = re.compile(rf"\$ ?{NUMBER}|(?<![\d,.]){NUMBER} ?(?:\$|dollars|bucks)", re.IGNORECASE)
MARK = re.compile(r"\b(?:give|rate)[a-z ]{1,25}(\d{1,2})(?: stars)? ?(?:/|out of) ?(5|10)\b", re.IGNORECASE)
CHEAP, DEAR = 15, 100  # dollars
DOSES = frozenset({"mg", "mgs", "mcg", "dose", "dosage"})


@clause_rule("From … to …", "range", overrides_opinion=True)
def from_to(clause: Clause) -> float | None:
    """Two readings show which way a quantity went: “my cholesterol went from 260 to 190”."""
    if "CD" not in clause.tags or not DOSES.isdisjoint(clause.words):
        return None
    worth = -1 if clause.classes & {"unwanted", "disorder"} else 1 if "wanted" in clause.classes else 0
    if not worth or not (match := FROM_TO.search(clause.text)):
        return None
    before, after = map(_number, match.groups())
    return 0.75 * worth * sign(after - before) if after != before else None


@clause_rule("Prices", "currency")
def prices(clause: Clause) -> float | None:
    """With no other opinion given, $100 or more is a complaint and $15 or less is praise."""
    if not (amounts := PRICE.findall(clause.text)):
        return None
    price = _number("".join(amounts[-1]))
    return -0.5 if price >= DEAR else 0.5 if price <= CHEAP else None


@clause_rule("Marks", "rating")
def marks(clause: Clause) -> float | None:
    """A mark that the writer gives in words counts: “I give it 9 out of 10”."""
    if "CD" not in clause.tags or not (match := MARK.search(clause.text)):
        return None
    share = int(match[1]) / int(match[2])
    return 0.75 if share >= 0.7 else -0.75 if share <= 0.4 else None


def _number(digits: str) -> float:
    return float(digits.replace(",", ""))
