"""Hashes that say when two reviews, or two texts, are the same. They are stored, so they must not change."""

import hashlib
import re
import unicodedata

NOT_A_WORD = re.compile(r"[\W_]+")
ASCII_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())


def review_key(source_id: str, text: str, drug: str, condition: str) -> str:
    """All four count, since files from different sources reuse ids."""
    return _digest("\0".join([source_id, text, drug, condition]))


def text_key(text: str) -> str:
    """The same for texts that differ only in letter case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _digest(letters_of(folded) or folded)


def letters_of(text: str) -> str:
    """Its letters and digits. Most texts are ASCII, and for those the pattern is many times slower."""
    if text.isascii():
        return text.encode().translate(None, ASCII_PUNCTUATION).decode()
    return NOT_A_WORD.sub("", text)


def percentile(key: str) -> int:
    return int(key, 16) % 100


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
