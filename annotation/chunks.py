from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")


def chunks(items: Iterable[Item], size: int = 900) -> Iterator[list[Item]]:
    """Lists of `size` items. The default fits within any database's limit on a query's parameters."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
