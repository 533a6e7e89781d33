import pickle
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from typing import Generic

from annotation.chunks import Item, chunks


class Spool(Generic[Item]):
    """A list kept on disk, so that a whole file is checked before any of it is stored, in little memory."""

    def __init__(self, items: Iterable[Item]) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)
        self.sizes = []
        for chunk in chunks(items):
            pickle.dump(chunk, self.file)
            self.sizes.append(len(chunk))

    def __len__(self) -> int:
        return sum(self.sizes)

    def __iter__(self) -> Iterator[Item]:
        self.file.seek(0)
        for _ in self.sizes:
            yield from pickle.load(self.file)
