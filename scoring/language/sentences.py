"""Where sentences begin. Patients' punctuation is a better guide than the parser's guess."""

import re
from collections.abc import Iterator

from scoring.language.tree import Tree

STOP = re.compile(
    r"""
    (?: [.!?…]+ | \n )
    (?: \s* (?: [.!?…,]+(?!\d) | [:;=]-?[()DP/]+(?!\w) | [^\w\s\x00-\u2025] ) | [)\]”'’]+ | "(?!\w) )*  # trimmings
    \s*
    """,
    re.VERBOSE,
)
LAST_WORD = re.compile(r"[A-Za-z.]*$")
TITLES = frozenset({"mr", "mrs", "ms", "st", "vs", "approx", "appx", "aprox", "e.g", "i.e", "esp"})
# These end a sentence only if a capital follows.
ABBREVIATIONS = frozenset({
    "dr", "drs", "doc", "mg", "mgs", "mcg", "ml", "oz", "lb", "lbs", "kg", "hr", "hrs", "min", "mins", "wk", "wks",
    "mo", "mos", "yr", "yrs", "etc", "med", "meds", "tab", "tabs", "rx", "co", "ins", "vit", "appt", "jan", "feb",
    "mar", "apr", "aug", "sep", "sept", "oct", "nov", "dec",
})  # fmt: skip
ITEM_NUMBER = re.compile(r"\(?\d\d?[.)]+\s*")
HAS_WORD = re.compile(r"[^\W_]")


def sentence_starts(tree: Tree, start: int, end: int) -> Iterator[int]:
    """The offset of each sentence in one section of a review."""
    text = tree.text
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
    mark, before, after = stop[0], text[max(0, stop.start() - 12) : stop.start()], text[stop.end() :][:3]
    if mark.rstrip(" ") not in (".", ".,"):
        return True
    if mark == "." and (after[0].isdigit() or after in ("com", "org")):
        return False
    word = LAST_WORD.findall(before)[0].lower()
    if word in TITLES or (mark == "." and len(word.rpartition(".")[2]) == 1 and after[1:2] == "."):
        return False
    if word in ABBREVIATIONS or "." in word or (len(word) == 1 and not before[-2:-1].isdigit()):
        return after[0].isupper() or after.startswith("i ")
    return True
