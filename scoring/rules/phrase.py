"""What rules pass up the tree, and the arithmetic that they share."""

from math import copysign

import msgspec

from scoring.rules.memo import Memo

# A value below this is only a hint: any real opinion, or a sign of plain fact, outweighs it.
FIRM = 0.3
HINT = 0.2
# Classes that only show a rule where to look. They stay with their word, and are no part of its phrase.
CUES = frozenset({
    "advice", "body", "clinician", "conditional", "connective", "contradiction", "currency", "excess", "fact",
    "future", "indication", "modal", "never", "particle", "phrasal", "pronoun", "question", "range", "rating",
    "time", "withheld",
})  # fmt: skip
# The classes that a word with no opinion takes over from its dependent.
CARRIED = frozenset({"disorder", "wanted", "unwanted", "increase", "decrease", "relief", "negated", "mild"})


class Phrase(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """A word with the dependents joined to it so far: a value from -1 to 1, and its word classes."""

    value: float = 0.0
    classes: frozenset[str] = frozenset()

    def __contains__(self, word_class: str) -> bool:
        return word_class in self.classes

    def is_any(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    @property
    def firm(self) -> bool:
        return abs(self.value) >= FIRM

    def scoring(self, value: float) -> "Phrase":
        return Phrase(value, self.classes)

    def taking(self, other: "Phrase") -> "Phrase":
        """For a phrase with no opinion: the other's value and kind. Hints do not add up to an opinion."""
        value = larger(self.value, other.value, tie=min(self.value, other.value))
        if other.firm:
            return Phrase(value, self.classes - CARRIED | other.classes & CARRIED)
        return Phrase(
            value, self.classes if self.classes & CARRIED else self.classes | other.classes & CARRIED
        )

    def adding(self, *classes: str) -> "Phrase":
        return Phrase(self.value, self.classes.union(classes))

    def dropping(self, *classes: str) -> "Phrase":
        return Phrase(self.value, self.classes.difference(classes))


PLAIN = Phrase()
_PHRASES = Memo(lambda value, classes: Phrase(value, classes) if value or classes else PLAIN)


def canonical(phrase: Phrase) -> Phrase:
    """One object for equal phrases, which caches then find by identity. Rounding keeps them few."""
    return _PHRASES[round(phrase.value, 3) + 0.0, phrase.classes]  # adding zero turns -0.0 into 0.0


def sign(value: float) -> int:
    return (value > 0) - (value < 0)


def boost(a: float, b: float) -> float:
    """A size at least as large as either, and at most 1."""
    return abs(a) + (1 - abs(a)) * abs(b)


def larger(a: float, b: float, tie: float = 0.0) -> float:
    return a if abs(a) > abs(b) else b if abs(b) > abs(a) else tie


def negate(value: float) -> float:
    return -value if value else -0.5


def alike(a: float, b: float) -> bool:
    """The paper's tables count zero as positive."""
    return (a < 0) == (b < 0)


def reinforce(a: float, b: float) -> float:
    """Rows F1 and F4 of every table: two values of one sign."""
    return copysign(boost(a, b), a + b)


def modify(first: float, second: float) -> float:
    """Table 2. `first` is the modifier or the verb; `second` is the word modified or the object."""
    if alike(first, second):
        return reinforce(first, second)
    return first if first < 0 else -boost(first, second)


def predicate_of(subject: float, predicate: float) -> float:
    """Table 3."""
    if alike(subject, predicate):
        return reinforce(subject, predicate)
    return predicate if predicate < 0 else larger(subject, predicate, tie=predicate)


def weigh(a: float, b: float) -> float:
    """Table 4."""
    return reinforce(a, b) if alike(a, b) else larger(a, b)
