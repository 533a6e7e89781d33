"""A cache for the engine's inner loops, where `functools.lru_cache` spends more on upkeep than on look-up."""

from collections.abc import Callable
from typing import Any, TypeVar

Answer = TypeVar("Answer")
LIMIT = 1 << 17


class Memo(dict[tuple[Any, ...], Answer]):
    """`memo[a, b]` is `function(a, b)`."""

    def __init__(self, function: Callable[..., Answer]) -> None:
        self.function = function

    def __missing__(self, arguments: tuple[Any, ...]) -> Answer:
        if len(self) >= LIMIT:
            self.clear()
        self[arguments] = answer = self.function(*arguments)
        return answer
