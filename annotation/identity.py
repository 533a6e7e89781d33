"""Hashes that say when two reviews, or two texts, are the same. They are stored, so they must not change."""

import hashlib
import re
import unicodedata

NOT_A_WORD = re.compile(r"[\W_]+")


def review_key(source_id: str, text: str, drug: str, condition: str) -> str:
    """All four count, since files from different sources reuse ids."""
    return _digest("\0".join([source_id, text, drug, condition]))


def text_key(text: str) -> str:
    """The same for texts that differ only in letter case, spacing or punctuation."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _digest(NOT_A_WORD.sub("", folded) or folded)


def percentile(key: str) -> int:
    return int(key, 16) % 100


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
