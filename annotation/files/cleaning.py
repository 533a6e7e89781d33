"""Undoing what scrapers and spreadsheets did to a text, and nothing that its writer did."""

import re
import unicodedata

from ftfy import fix_encoding
from ftfy.fixes import remove_terminal_escapes, unescape_html

MOST_LAYERS = 10  # of escaping and quoting
LATIN_1 = re.compile("[\x80-\xff]")
# WebMD's export lost two of the three bytes of a curly apostrophe, which is past repair by decoding.
LOST_APOSTROPHE = re.compile(r"(?<=\w)(?:Ã¢|â)\?\?(?=[a-zA-Z])")
LINE_BREAK = re.compile(r"\r+\n|[\r\v\f\x85\u2028\u2029]")
# Only tags that we know, so that "<3" and "dose < 5 mg but > 2" survive.
BREAKING_TAG = re.compile(r"<(?:br|/?p|/?div|/?li|/?[ou]l)(?:\s+[\w-]+=[^<>]*)?\s*/?>", re.IGNORECASE)
INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font)(?:\s+[\w-]+=[^<>]*)?>", re.IGNORECASE)
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
BLANK_LINES = re.compile(r"\n{3,}")


def clean(text: str) -> str:
    """Cleaning a clean text changes nothing, so an exported review is still the same review."""
    for _ in range(MOST_LAYERS):
        if (cleaner := _clean_once(text)) == text:
            break
        text = cleaner
    return text


def clean_name(name: str) -> str:
    return " ".join(clean(name).split())


def _clean_once(text: str) -> str:
    if "&" in text:
        text = unescape_html(text.replace("&#039;", "'"))  # by far the commonest, and quicker so
    if not text.isascii():
        if LATIN_1.search(text):
            text = fix_encoding(LOST_APOSTROPHE.sub("’", text))
        text = unicodedata.normalize("NFC", text)
    if "<" in text:
        text = INLINE_TAG.sub("", BREAKING_TAG.sub("\n", text))
    if not text.isprintable() or "  " in text:
        text = INVISIBLE.sub("", remove_terminal_escapes(LINE_BREAK.sub("\n", text)))
        text = BLANK_LINES.sub("\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n")))
    return _unwrap(text.strip())


def _unwrap(text: str) -> str:
    """Without the quotes around it, unless they belong to two quotations, as in `"Mild" is "awful"`."""
    if len(text) < 2 or text[0] != '"' or text[-1] != '"':
        return text
    inner = text[1:-1]
    before, quote, _ = inner.partition('"')
    closes_the_first = quote and before[-1:].strip(" \n([") and inner.count('"') % 2 == 0
    return text if closes_the_first else inner
