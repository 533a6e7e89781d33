"""A backup's file: a ZIP of a manifest, the secret key, and each table's rows.

A table is a series of MessagePack lists of rows, each after its length. ZIP's checksums show damage.
"""

import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from annotation.errors import Refusal

FORMAT = 1
MANIFEST, SECRET_KEY = "drugreviews.json", "secret-key"
LENGTH_BYTES = 8

Rows = Sequence[Sequence[Any]]


class Table(msgspec.Struct):
    columns: list[str]
    rows: int
    last_id: int | None  # the highest ever given, so that an erased row's id is never given again


class Manifest(msgspec.Struct):
    format: int
    made_at: datetime
    migrations: list[tuple[str, str]]  # each app's latest, which together say what the tables look like
    tables: dict[str, Table]


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that appears whole or not at all."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        with draft.open("r+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


@contextmanager
def writing(path: Path) -> Iterator[ZipFile]:
    with private_file(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        yield archive


def write_rows(archive: ZipFile, table: str, chunks: Iterable[Rows]) -> int:
    count = 0
    with archive.open(f"tables/{table}", "w", force_zip64=True) as file:
        for chunk in chunks:
            packed = msgspec.msgpack.encode(chunk)
            file.write(len(packed).to_bytes(LENGTH_BYTES))
            file.write(packed)
            count += len(chunk)
    return count


def read_rows(archive: ZipFile, table: str) -> Iterator[Rows]:
    with archive.open(f"tables/{table}") as file:
        while length := file.read(LENGTH_BYTES):
            yield msgspec.msgpack.decode(file.read(int.from_bytes(length)))


def checked_manifest(path: Path) -> Manifest:
    """Reads the whole file, and refuses one that is damaged."""
    with path.open("rb") as file:
        try:
            archive = ZipFile(file)
            written = archive.read(MANIFEST)
            if msgspec.json.decode(written)["format"] > FORMAT:
                raise from_a_later_release(f"“{path}”")
            manifest = msgspec.json.decode(written, type=Manifest)
            for name in [SECRET_KEY, *(f"tables/{table}" for table in manifest.tables)]:
                archive.getinfo(name)
            if archive.testzip():
                raise BadZipFile
        except (BadZipFile, LookupError, ValueError, TypeError, RuntimeError, OSError, EOFError, zlib.error):
            raise Refusal(f"“{path}” is damaged, or is not a drugreviews backup.") from None
    return manifest


def from_a_later_release(what: str) -> Refusal:
    return Refusal(f"{what} was made by a later release of drugreviews. Install that release or a newer one.")
