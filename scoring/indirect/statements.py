"""What a label's sentences and SIDER's terms say that a drug does."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from scoring.indirect.effects import effects, mentions
from scoring.indirect.words import (
    DISORDER,
    FUNCTION,
    LESS,
    MEDDRA,
    MORE,
    OPPOSITE,
    SHIFTERS,
    UNSPECIFIC,
    Entity,
    Meaning,
    directed,
    meaning_of,
)
from scoring.language.tree import Tree

SENTENCE_END = re.compile(r"(?<=[a-z)\]][.;])\s+(?=[A-Z(\d])|\s*[•●]\s*")
LONGEST_SENTENCE = 2_000  # characters: a table is one long line
# Who takes the drug, or must not, is no effect of it.
PATIENTS = re.compile(
    r"\b(?:(?:patients?|adults|children|adolescents|those|people|women|men|subjects) (?:with|who)|history of"
    r"|treatment of|treated for|pre-?existing|if you|underlying|risk factors)\b[^,.;:]*\Z",
    re.IGNORECASE,
)
INDICATION = re.compile(
    r"\b(?:indicated|treat|relie[vf]|manage|prevent|control|reduce|lower|uses\b)", re.IGNORECASE
)
# The letter that British spelling adds, as in "oedema".
BRITISH = re.compile(r"a(?=e[a-z])|\bo(?=e)|(?<=rrh|spn)o(?=e)|(?<=[a-z]{2}o)u(?=r)")
INVERTED = re.compile(r"(.+) (blurred|impaired|abnormal|irregular|absent|dry|upper|lower|aggravated)")
WORDING = 90  # characters kept on each side of a term
UNTYPED = "other finding"


class Statement(NamedTuple):
    verb: str
    change: str
    entity: Entity
    wording: str


def sentences(text: str) -> Iterator[str]:
    for sentence in SENTENCE_END.split(text):
        yield from textwrap.wrap(sentence, LONGEST_SENTENCE)


def as_patients_spell(term: str) -> str:
    """MedDRA writes “diarrhoea” and “vision blurred”."""
    return MEDDRA.get(term) or INVERTED.sub(r"\2 \1", BRITISH.sub("", term))


def in_term(tree: Tree, sign: int) -> Iterator[Statement]:
    """One of SIDER's terms. It is a fact even if no vocabulary of ours has it."""
    term = tree.text
    named = [
        meaning for _, meaning in mentions(tree) if meaning.direction or meaning.entity.group == DISORDER
    ]
    phrase, direction = directed(term)
    meaning = meaning_of(term, UNTYPED)
    if meaning.direction:
        named = [meaning]
    elif direction and not any(each.direction for each in named):
        named = [Meaning(named[0].entity if named else Entity(phrase, UNTYPED, FUNCTION), direction)]
    for entity, direction in named or [meaning]:
        yield _stated(entity, direction or MORE, sign, term)


def in_prose(tree: Tree, sign: int) -> Iterator[Statement]:
    """One sentence of a label."""
    if sign > 0 and not (INDICATION.search(tree.text) and SHIFTERS.isdisjoint(tree.words)):
        return  # "is not indicated for obesity"
    named = mentions(tree)
    states = {tree.starts[words.start]: meaning for words, meaning in named}
    for effect in effects(tree, range(len(tree.words)), named):
        start = max(0, effect.start - WORDING)
        of_patients = sign < 0 and PATIENTS.search(tree.text, start, effect.start)
        if effect.negated or of_patients or effect.entity.name in UNSPECIFIC:
            continue
        wording = tree.text[start : effect.end + WORDING]
        entity, direction = states[effect.start]
        if entity.group == DISORDER or direction:
            yield _stated(entity, direction or MORE, sign, wording)
        else:  # "to lower blood pressure"
            yield Statement(effect.verb, effect.change, entity, wording)


def _stated(entity: Entity, direction: str, sign: int, wording: str) -> Statement:
    """A drug causes its side effects, and undoes what it is indicated for."""
    if sign < 0:
        return Statement("cause", direction, entity, wording)
    is_aim = (direction, entity.name) == (LESS, "weight")  # "for weight loss" nearly always means slimming
    return Statement("treat", direction if is_aim else OPPOSITE[direction], entity, wording)
