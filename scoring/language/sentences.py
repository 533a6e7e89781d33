"""Where sentences begin. Patients' punctuation is a better guide than the parser's guess."""

import re
from collections.abc import Iterator

from scoring.language.grammar import WORDS

STOP = re.compile(
    r"""
    (?: [.!?…] | \n )
    (?: \s* [.!?…,](?!\d)             # more of the same
      | \s* [:;=]-?[()DP/]+(?!\w)     # a smiley
      | \s* [^\w\s\x00-\u2025]        # an emoji
      | [)\]”'’] | "(?!\w)            # a closing bracket or quotation mark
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
        if (
            HAS_WORD.search(text, stop.end(), end)
            and HAS_WORD.search(text, start, stop.start())
            and not ITEM_NUMBER.fullmatch(text, start, stop.end())
            and _ends_sentence(text, stop)
        ):
            yield (start := stop.end())


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    mark = stop[0]
    before, after = text[max(0, stop.start() - 12) : stop.start()], text[stop.end() : stop.end() + 3]
    if mark == "??" and CONTRACTION.match(after):  # an apostrophe that some other program garbled
        return False
    if mark.rstrip(" ") not in (".", ".,"):
        return True
    if mark == "." and (after[0].isdigit() or after in ("com", "org")):
        return False
    word = LAST_WORD.findall(before)[0].lower()
    if word in WORDS["title"] or (mark == "." and len(word.rpartition(".")[2]) == 1 and after[1:2] == "."):
        return False
    if word in WORDS["abbreviation"] or "." in word or (len(word) == 1 and not before[-2:-1].isdigit()):
        return after[0].isupper() or after.startswith("i ")
    return True
