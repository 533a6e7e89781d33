"""A program that turns a codings file on standard input into a DocBin on standard output."""

import sys
from itertools import pairwise
from typing import Any

import msgspec
import spacy
from spacy.tokens import Doc, DocBin
from srsly.msgpack import msgpack_encoders

from annotation.clauses import answers


def to_doc(tokenizer: Any, line: dict[str, Any]) -> Doc:
    """Each clause is tokenised apart, so that it begins on a token wherever a coder cut it."""
    text, clauses = line.pop("text"), line.get("clauses", [])
    edges = [0, *(clause["start"] for clause in clauses), len(text)]
    pieces = [tokenizer(text[start:end]) for start, end in pairwise(edges)]
    tokens = [pair for piece in pieces for pair in piece.to_array(["ORTH", "SPACY"]).tolist()]
    doc = Doc(
        tokenizer.vocab, [word for word, _ in tokens], [bool(space) for _, space in tokens], user_data=line
    )
    spans: dict[str, list[Any]] = {}
    for clause in clauses:
        for question, answer in answers(clause).items():
            labels = answer if isinstance(answer, list) else [answer]
            spans.setdefault(question, []).extend(
                doc.char_span(clause["start"], clause["end"], each) for each in labels
            )
    doc.spans.update(spans)
    return doc


if __name__ == "__main__":
    # Otherwise every installed package is searched for plug-ins, four times for each review.
    msgpack_encoders.entry_points = False
    tokenizer, docs = spacy.blank("en").tokenizer, DocBin(["ORTH"], store_user_data=True)
    for encoded in sys.stdin.buffer:
        docs.add(to_doc(tokenizer, msgspec.json.decode(encoded)))
    sys.stdout.buffer.write(docs.to_bytes())
