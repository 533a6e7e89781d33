"""A program that turns a codings file on standard input into a DocBin on standard output.

A DocBin is a compressed MessagePack map (https://spacy.io/api/docbin). spaCy's own writer holds all of it
in memory and takes several times as long as tokenising, so the map's fields are gathered on disk instead.
"""

import struct
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

import msgspec
import numpy as np
import spacy
from msgspec.msgpack import encode

from annotation.clauses import answers, labels_of, span

BYTES = ("tokens", "spaces", "lengths")
LISTS = ("cats", "flags", "span_groups", "user_data")  # with an item for each Doc
# MessagePack's marks, each followed by a size.
MAP, BINARY, ARRAY = 0xDF, 0xC6, 0xDD
HEADER = struct.Struct(">BI")
SPAN = struct.Struct(">QQQllll")  # id, knowledge-base id, label, then start and end in tokens and characters


def unpacked_docbin(lines: Iterable[bytes]) -> Iterator[bytes]:
    english, docs = spacy.blank("en"), 0
    fields = {name: tempfile.TemporaryFile() for name in BYTES + LISTS}  # noqa: SIM115
    for line in lines:
        docs += 1
        for name, content in _doc(english.tokenizer, msgspec.json.decode(line)).items():
            fields[name].write(content)

    strings = english.vocab.strings
    small = {"version": "0.1", "attrs": [strings["ORTH"]], "strings": sorted(strings)}
    yield HEADER.pack(MAP, len(small) + len(fields))
    yield from (encode(name) + encode(value) for name, value in small.items())
    for name, file in fields.items():
        with file:
            yield encode(name)
            yield HEADER.pack(BINARY, file.tell()) if name in BYTES else HEADER.pack(ARRAY, docs)
            file.seek(0)
            while block := file.read(1 << 20):
                yield block


def _doc(tokenizer: Any, line: dict[str, Any]) -> dict[str, bytes]:
    """Its part of each field. Clauses are tokenised apart, so each begins on a token wherever it was cut."""
    text, clauses = line.pop("text"), line.get("clauses", [])
    edges = [0, *(clause["start"] for clause in clauses), len(text)]
    pieces = [tokenizer(text[start:end]) for start, end in pairwise(edges)]
    tokens = np.concatenate([piece.to_array(["ORTH", "SPACY"]) for piece in pieces])

    spans: dict[str, list[bytes]] = {}
    for clause, piece, first in zip(clauses, pieces[1:], accumulate(map(len, pieces)), strict=False):
        words = len(piece)
        while piece[words - 1].is_space:
            words -= 1
        for question, answer in answers(clause).items():
            spans.setdefault(question, []).extend(
                SPAN.pack(0, 0, tokenizer.vocab.strings.add(label), first, first + words, *span(clause))
                for label in labels_of(answer)
            )
    groups = {encode({"name": name, "attrs": {}, "spans": each}): [name] for name, each in spans.items()}
    return {
        "tokens": tokens[:, 0].tobytes(),
        "spaces": tokens[:, 1].astype(bool).tobytes(),
        "lengths": np.int32(len(tokens)).tobytes(),
        "cats": encode({}),
        "flags": encode({"has_unknown_spaces": False}),
        "span_groups": encode(encode(groups)),
        "user_data": encode(encode(line)),
    }


if __name__ == "__main__":
    packer = zlib.compressobj(level=1)
    sys.stdout.buffer.writelines(map(packer.compress, unpacked_docbin(sys.stdin.buffer)))
    sys.stdout.buffer.write(packer.flush())
