"""Where a file's bytes come from: a disk, a pipe, an archive or an upload."""

import gzip
import io
import os
import sys
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from annotation.errors import Refusal
from annotation.files import limits

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
DAMAGED = (OSError, EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError, RuntimeError)


class Source(NamedTuple):
    """Readers go through a file several times, so it can be opened again and again."""

    name: str
    open: Callable[[], IO[bytes]]

    def starts_with(self, *signatures: bytes) -> bool:
        with self.open() as file:
            return file.read(8).startswith(signatures)

    def text(self, encoding: str, errors: str = "strict") -> IO[str]:
        return io.TextIOWrapper(self.open(), encoding, errors, newline="")


class _Reader(io.RawIOBase):
    def __init__(self, size: int, read_at: Callable[[int, int], bytes]) -> None:
        self.size, self.read_at, self.offset = size, read_at, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        if (target := offset + (0, self.offset, self.size)[whence]) < 0:
            raise OSError("before the start")
        self.offset = target
        return target

    def readinto(self, buffer: Any) -> int:
        block = self.read_at(len(buffer), self.offset) if self.offset < self.size else b""
        buffer[: len(block)] = block
        self.offset += len(block)
        return len(block)


def of_blocks(name: str, size: int, read_at: Callable[[int, int], bytes]) -> Source:
    """`read_at(count, offset)` gives some of the bytes there, as `os.pread` does."""
    return Source(name, lambda: io.BufferedReader(_Reader(size, read_at), 1 << 16))


def of_path(path: Path) -> Source:
    """A dash is standard input."""
    if str(path) == "-":
        return _held("standard input", sys.stdin.buffer)
    name = os.fsencode(path.name).decode(errors="replace")  # as a database takes it, whatever the locale
    try:
        with path.open("rb") as file:
            if not path.is_file():
                return _held(name, file)
        check_size(path.stat().st_size)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None
    return Source(name, lambda: path.open("rb"))


def check_size(size: int, verb: str = "is") -> None:
    if size > limits.FILE_BYTES:
        raise Refusal(
            f"The file {verb} over {limits.FILE_BYTES // limits.MEGABYTE:,} MB. Divide it into parts."
        )


def unpacked(source: Source, wanted: str) -> tuple[Source, list[str]]:
    """What a gzip file or a zip archive holds, with the archive's files. Anything else, as it is."""
    members: list[str] = []
    try:
        for _ in range(limits.PACKINGS + 1):
            if source.starts_with(GZIP):
                with source.open() as packed, gzip.open(packed) as file:
                    source = _held(source.name.removesuffix(".gz"), file, "unpacks to")
            elif source.starts_with(ZIP):
                with source.open() as packed, zipfile.ZipFile(packed) as archive:
                    check_size(sum(member.file_size for member in archive.infolist()), "unpacks to")
                    if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):  # a workbook
                        return source, members
                    members = _members(archive)
                    with archive.open(name := wanted if wanted in members else members[0]) as file:
                        source = _held(name, file, "unpacks to")
            else:
                return source, members
    except DAMAGED:
        raise Refusal("The file is damaged, cut short or locked by a password. Save it again.") from None
    raise Refusal(f"The file is packed more than {limits.PACKINGS} times over. Unpack it first.")


def _members(archive: zipfile.ZipFile) -> list[str]:
    """Largest first, without folders and what a Mac adds."""
    files = sorted(archive.infolist(), key=lambda member: -member.file_size)
    names = [each.filename for each in files if each.file_size and PurePath(each.filename).name[:1] != "."]
    if not names:
        raise Refusal("The archive is empty.")
    return names


def _held(name: str, stream: IO[bytes] | gzip.GzipFile, verb: str = "is") -> Source:
    """The copy has no name on the disk, so nothing is left of it even if the process is killed."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115

    def read_at(count: int, offset: int) -> bytes:
        return os.pread(copy.fileno(), count, offset)

    weakref.finalize(read_at, copy.close)
    while block := stream.read(limits.MEGABYTE):
        copy.write(block)
        check_size(copy.tell(), verb)
    copy.flush()
    return of_blocks(name, copy.tell(), read_at)
