"""From the reviews in a file to the machine's codings of them, with no study and no database."""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass
from itertools import islice
from multiprocessing import parent_process
from threading import Thread
from typing import Any

from msgspec.structs import replace

from annotation.clauses import Clause, Span, cut, span
from annotation.files.reviews import Record
from scoring.language.aspects import tag_aspects
from scoring.language.prepare import BATCH, Failed, Prepared, prepare, warm_up
from scoring.language.tree import Tree
from scoring.scorers import DEFAULT, Score, get_scorer


@dataclass(frozen=True)
class Analysis:
    scorer: str = DEFAULT
    keep_clauses: bool = False  # a review that has none is split as usual
    explain: bool = False

    def run(self, reviews: Iterable[Record], processes: int = 1) -> Generator[Record, None, None]:
        """A coding of each review, in order. Only a few batches are ever in memory."""
        warm_up()  # before any fork, so that the processes share the models
        pending = iter(reviews)
        batches = iter(lambda: list(islice(pending, BATCH)), [])
        for batch in map(self.code, batches) if processes == 1 else self._in_parallel(batches, processes):
            yield from batch

    def code(self, reviews: list[Record]) -> list[Record]:
        return [
            replace(review, coder=self.scorer, clauses=self._clauses(review, prepared))
            for review, prepared in zip(reviews, prepare(reviews), strict=True)
        ]

    def _clauses(self, review: Record, prepared: Prepared | Failed) -> list[Clause]:
        kept = list(map(span, review.clauses or [])) if self.keep_clauses else []
        if isinstance(prepared, Failed):
            failure = Score(None, None, prepared.error)
            return [_clause(where, None, failure) for where in kept or cut(review.text, [])]
        tree, spans, aspects = prepared.tree, prepared.clauses, prepared.aspects
        if kept:
            spans, aspects = kept, tag_aspects(tree, kept, review.drug, review.condition, review.sections)
        scores = get_scorer(self.scorer).score(
            tree, spans, drug=review.drug, condition=review.condition, explain=self.explain
        )
        clauses = list(map(_clause, spans, aspects, scores))
        if self.explain:
            for clause in clauses:
                clause["meta"]["concepts"] = _concepts(tree, span(clause))
        return clauses

    def _in_parallel(self, batches: Iterator[list[Record]], processes: int) -> Iterator[list[Record]]:
        """Unlike the pool's own `map`, this does not read ahead to the end of the file."""
        with ProcessPoolExecutor(processes, initializer=_follow_parent) as pool:
            running: deque[Future[list[Record]]] = deque()
            for batch in batches:
                running.append(pool.submit(self.code, batch))
                if len(running) > 2 * processes:
                    yield running.popleft().result()
            yield from map(Future.result, running)


def _clause(where: Span, aspect: str | None, score: Score) -> Clause:
    meta: dict[str, Any] = {"error": score.error} if score.error else {"score": score.value}
    if score.trace:
        meta["trace"] = score.trace
    return {"start": where[0], "end": where[1], "aspect": aspect, "polarity": score.polarity, "meta": meta}


def _concepts(tree: Tree, where: Span) -> list[dict[str, Any]]:
    return [concept._asdict() for concept in tree.concepts if where[0] <= concept.start < where[1]]


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
