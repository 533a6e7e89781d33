"""How terms are written (see `lexicon.Group`), and the checks on those that users type."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from annotation.errors import Refusal
from scoring.rules.classes import CLASSES

ANY = "_"
NUMBER = "#"
GAP = "_? _? _?"  # typed as "..."
PARTS_OF_SPEECH = {"V": "v", "N": "n", "J": "a", "R": "r"}  # by a Penn tag's first letter
LONGEST, MOST_WORDS, MOST_READINGS = 200, 16, 256

OPTIONAL = re.compile(r"(?<=\S)\?(?!\S)")
WITH_PART = re.compile(r"(.+)/[vnar]")
PLAIN = re.compile(r"[^\s,|?@#_]+(?: [^\s,|?@#_]+){0,15}")
# What the parser takes apart, and how.
SPLITS = [
    (re.compile(pattern), parts)
    for pattern, parts in [
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"(?<=\w)n't\b", " not"),
        (r"\b(do|does|did|is|was|could|would|have|has)nt\b", r"\1 not"),
        (r"(?<=\w)'m\b", " am"),
        (r"(?<=\w)'ve\b", " have"),
        (r"(?<=\w)'re\b", " are"),
        (r"(?<=\w)'ll\b", " will"),
        (r"(?<=\w)'([sd])\b", r" '\1"),
        (r"(?<=[^\W_])-(?=[^\W\d_])", " -? "),
        (r"(?<=\w)([!.:;%])$", r" \1"),
    ]
]


def expand(term: str) -> Iterator[list[str]]:
    """Every sequence of words that a term's alternatives and optional words allow."""
    return filter(None, ([word for word in words if word] for words in product(*_choices(term))))


def readings(term: str) -> int:
    return prod(map(len, _choices(term)))


def _choices(term: str) -> list[list[str]]:
    return [slot.split("|") for slot in OPTIONAL.sub("|", term).split()]


def is_wildcard(word: str) -> bool:
    return word in (ANY, NUMBER) or word[0] == "@"


def bare(word: str) -> str:
    """Without its part of speech."""
    return match[1] if (match := WITH_PART.fullmatch(word)) else word


def as_parsed(typed: str) -> str:
    """In lower case, and in the words that the parser makes: “Didn't” is “did not”."""
    text = re.sub(r"\s*\|\s*", "|", typed.lower().replace("’", "'"))
    slots = []
    for slot in re.sub(r"\.\.\.|…", f" {GAP} ", text).split():
        parts = slot
        for pattern, replacement in () if slot.isalpha() and slot[-1] != "t" else SPLITS:
            parts = pattern.sub(replacement, parts)
        if parts != slot and ("|" in slot or slot.endswith("?")):
            raise Refusal(f"Write “{slot}” in single words: the scorer reads it as “{parts}”.")
        slots.append(parts)
    return " ".join(slots)


def checked(typed: str) -> str:
    """A user's term as it is stored. Its size is bounded, and it is only ever compared with words."""
    if len(typed) > LONGEST:
        raise Refusal(f"A term can have at most {LONGEST} characters.")
    term = as_parsed(typed)
    if not term.strip("|"):
        raise Refusal("Type a word or phrase.")
    if "," in term or not term.isprintable():
        raise Refusal("A term holds only words, with no commas. Write “sleepy|drowsy” for either word.")
    if len(term.split()) > MOST_WORDS or readings(term) > MOST_READINGS or len(term) > LONGEST:
        raise Refusal(
            f"“{typed}” is too broad. A term can have {MOST_WORDS} words and {MOST_READINGS} readings."
        )
    for words in expand(term):
        if all(map(is_wildcard, words)):
            raise Refusal(f"“{typed}” needs at least one real word that is not optional.")
        for word in words:
            if word[0] == "@" and word[1:] not in CLASSES:
                raise Refusal(f"There is no word class called “{word[1:]}”.")
            if len(words) > 1 and bare(word) != word:
                raise Refusal(f"A part of speech, as in “{word}”, can be given only for a single word.")
    return term


def is_plain(term: str) -> bool:
    """Whether a term from a word list has words only, so that none is mistaken for notation."""
    return (
        len(term) <= LONGEST and term == term.lower() and term.isprintable() and bool(PLAIN.fullmatch(term))
    )
