"""A cache for the engine's inner loops, where `functools.lru_cache` spends more on upkeep than on look-up."""

from collections.abc import Callable
from typing import Any, TypeVar

Answer = TypeVar("Answer")
LIMIT = 1 << 17


class Memo(dict[Any, Answer]):
    """`memo[a]` is `function(a)`, and `memo[a, b]` is `function(a, b)`."""

    __slots__ = ("function",)

    def __init__(self, function: Callable[..., Answer]) -> None:
        self.function = function

    def __missing__(self, key: Any) -> Answer:
        if len(self) >= LIMIT:
            self.clear()
        self[key] = answer = self.function(*key) if type(key) is tuple else self.function(key)
        return answer
