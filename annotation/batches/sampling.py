"""Seeded samples. They rank by hashes, so neither the order of a file nor Python's version changes them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class Item(NamedTuple):
    id: int
    key: str  # the same wherever this text is imported
    group: str = ""


def at_random(items: Sequence[Item], size: int, seed: int) -> list[Item]:
    return sorted(items, key=lambda item: _rank(seed, item.key))[:size]


def in_proportion(items: Sequence[Item], size: int, seed: int) -> list[Item]:
    """Each group gets its share to within one, and every item has the same chance, whatever its group."""
    size = min(size, len(items))
    ordered = _by_group(items, seed)
    offset = _rank(seed, "") % len(items)
    return [ordered[(offset + step * len(items)) // size] for step in range(size)]


def equally(items: Sequence[Item], size: int, seed: int) -> list[Item]:
    """One from each group in turn, so the larger groups make up for any that run out."""
    taken: Counter[str] = Counter()
    turns = {}
    for item in _by_group(items, seed):
        turns[item] = taken[item.group]
        taken[item.group] += 1
    return sorted(turns, key=turns.__getitem__)[:size]


def _by_group(items: Sequence[Item], seed: int) -> list[Item]:
    ranks = {group: _rank(seed, group) for group in {item.group for item in items}}
    return sorted(at_random(items, len(items), seed), key=lambda item: ranks[item.group])


def _rank(seed: int, key: str) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {key}".encode()).digest()[:8], "big")
