"""From a review's text to its tree, medical terms, sentences, clauses and suggested aspects."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from annotation.clauses import Span, cut, inside_characters
from scoring.language import concepts, parser
from scoring.language.aspects import tag_aspects
from scoring.language.grammar import Sentence
from scoring.language.review import Review, Section
from scoring.language.sentences import sentence_starts
from scoring.language.splitter import clause_starts, split_hints
from scoring.language.tree import Tree

BATCH = 32
Tag = Callable[[Tree, Sequence[Span], str, str, Sequence[Section]], list[str]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    tree: Tree
    sentences: list[Span]
    clauses: list[Span]
    aspects: list[str]  # one for each clause
    split_hints: list[int]  # where else a coder may want to start a clause, likeliest first


@dataclass(frozen=True)
class Failed:
    error: str


def prepare(reviews: Iterable[Review], tag: Tag = tag_aspects) -> Iterator[Prepared | Failed]:
    """One result for each review, in order and lazily. A missing model is a Refusal, not a failed review."""
    pending = iter(reviews)
    while batch := list(islice(pending, BATCH)):
        warm_up()
        yield from _isolating_failures(batch, tag)


def warm_up() -> None:
    """Load the parser and the medical terms, if this process has not yet."""
    parser.load()
    concepts.linker()


def _isolating_failures(batch: Sequence[Review], tag: Tag) -> list[Prepared | Failed]:
    try:
        trees = parse([review.text for review in batch])
        return [suggest(tree, review, tag) for tree, review in zip(trees, batch, strict=True)]
    except Exception as error:
        if len(batch) > 1:
            return [result for review in batch for result in _isolating_failures([review], tag)]
        log.debug("A review could not be prepared.", exc_info=True)
        return [Failed(f"{type(error).__name__}: {error}")]


def parse(texts: Sequence[str]) -> list[Tree]:
    """Trees with their medical terms."""
    return concepts.linker().link(list(map(Tree.from_doc, parser.parse(texts), texts)))


def suggest(tree: Tree, review: Review, tag: Tag = tag_aspects) -> Prepared:
    text = tree.text
    edges = sorted({0, len(text), *(section["start"] for section in review.sections)})
    sentences = cut(text, (start for part in pairwise(edges) for start in sentence_starts(text, *part)))
    read = [Sentence(tree, tree.within(*sentence)) for sentence in sentences]
    starts = {start for start, _ in sentences}
    starts.update(tree.starts[word] for sentence in read for word in clause_starts(sentence))
    clauses = cut(text, starts)
    taken = starts | inside_characters(text)
    hints = dict.fromkeys(tree.starts[word] for word in split_hints(read))
    aspects = tag(tree, clauses, review.drug, review.condition, review.sections)
    return Prepared(tree, sentences, clauses, aspects, [hint for hint in hints if hint not in taken])
