"""Where sentences begin. Patients' punctuation is a better guide than the parser's guess."""

import re
from collections.abc import Iterator

from scoring.language.grammar import WORDS

SMILEY = r"[:;=]-?[()DP]+(?!\w)"
OPENER = "|".join(word.capitalize() for word in sorted(WORDS["opener"]))
STOP = re.compile(
    rf"""
    (?: [.!?…\n] | (?<=\s){SMILEY}
      | (?<=[a-z0-9)])[ ](?=(?:{OPENER})(?:'[a-z]+)?,?[ ][a-z])  # only the capital shows it
    )
    (?: \s* (?: [.!?…,](?!\d) | {SMILEY} | [^\w\s\x00-\u2025] )  # more stops, smileys and emoji
      | [)\]”'’] | "(?!\w)  # closing brackets and quotation marks
    )*
    \s*
    """,
    re.VERBOSE,
)
LAST_WORD = re.compile(r"[A-Za-z.]*$")
ITEM_NUMBER = re.compile(r"\(?\d\d?[.)]+\s*")
CONTRACTION = re.compile(r"(?:[dmst]|ll|re|ve)\b")
HAS_WORD = re.compile(r"[^\W_]")


def sentence_starts(text: str, start: int, end: int) -> Iterator[int]:
    """The offset of each sentence in one section of a review."""
    yield start
    for stop in STOP.finditer(text, start, end):
        if not HAS_WORD.search(text, stop.end(), end):
            return
        if (
            HAS_WORD.search(text, start, stop.start())
            and not ITEM_NUMBER.fullmatch(text, start, stop.end())
            and _ends_sentence(
                stop[0], text[max(start, stop.start() - 12) : stop.start()], text[stop.end() : stop.end() + 3]
            )
        ):
            yield (start := stop.end())


def _ends_sentence(mark: str, before: str, after: str) -> bool:
    if mark == "??" and CONTRACTION.match(after):  # an apostrophe that some other program garbled
        return False
    if (
        mark.startswith(("!", "?")) and mark.rstrip().endswith(")") and after.islower()
    ):  # an aside (really!) in one
        return False
    if mark.rstrip(" ") not in (".", ".,"):
        return True
    if mark == "." and (after[0].isdigit() or after in ("com", "org")):
        return False
    word = LAST_WORD.findall(before)[0].lower()
    if word in WORDS["title"] or (mark == "." and len(word.rpartition(".")[2]) == 1 and after[1:2] == "."):
        return False
    if word in WORDS["abbreviation"] or "." in word or (len(word) == 1 and not before[-2:-1].isdigit()):
        return len(word) < len(before) and (after[0].isupper() or after.startswith("i "))
    return True
