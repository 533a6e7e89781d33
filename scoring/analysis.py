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
from scoring.language.prepare import BATCH, Failed, Prepared, prepare, warm_up
from scoring.language.tree import Tree
from scoring.learners.model import Model
from scoring.parsed import Parsed, unlabelled
from scoring.scorers import DEFAULT, Score, Scorer, get_scorer, tagger_of


@dataclass(frozen=True)
class Analysis:
    chosen: str | Model = DEFAULT  # a scorer's name, a rule-set file's path, or a trained model
    keep_clauses: bool = False  # a review that has none is split as usual
    explain: bool = False

    @property
    def scorer(self) -> Scorer:
        return self.chosen if isinstance(self.chosen, Model) else get_scorer(self.chosen)

    def run(self, reviews: Iterable[Record], processes: int = 1) -> Generator[Record, None, None]:
        """A coding of each review, in order. Only a few batches are ever in memory."""
        warm_up()  # before any fork, so that the processes share the models
        pending = iter(reviews)
        batches = iter(lambda: list(islice(pending, BATCH)), [])
        for batch in map(self.code, batches) if processes == 1 else self._in_parallel(batches, processes):
            yield from batch

    def code(self, reviews: list[Record]) -> list[Record]:
        pairs = list(zip(reviews, prepare(reviews, tagger_of(self.scorer).aspects), strict=True))
        ready = [(review, prepared) for review, prepared in pairs if isinstance(prepared, Prepared)]
        labelled = iter(
            self._by_model(self.chosen, ready) if isinstance(self.chosen, Model) else self._by_rules(ready)
        )
        codings = []
        for review, prepared in pairs:
            clauses = self._failed(review, prepared) if isinstance(prepared, Failed) else next(labelled)
            if self.explain and isinstance(prepared, Prepared):
                for clause in clauses:
                    clause["meta"]["concepts"] = _concepts(prepared.tree, span(clause))
            codings.append(
                replace(review, coder=self.scorer.name, clauses=clauses, extra=self._verdict(clauses))
            )
        return codings

    def _verdict(self, clauses: list[Clause]) -> dict[str, str]:
        polarities = [clause.get("polarity") for clause in clauses]
        verdict = self.chosen.method.verdict(polarities) if isinstance(self.chosen, Model) else None
        return {"review polarity": verdict} if verdict else {}

    def _kept(self, review: Record) -> list[Span]:
        return list(map(span, review.clauses or [])) if self.keep_clauses else []

    def _by_rules(self, ready: list[tuple[Record, Prepared]]) -> Iterator[list[Clause]]:
        scorer = self.scorer
        for review, prepared in ready:
            tree, spans, aspects = prepared.tree, prepared.clauses, prepared.aspects
            if kept := self._kept(review):
                spans = kept
                aspects = tagger_of(scorer).aspects(
                    tree, kept, review.drug, review.condition, review.sections
                )
            scores = scorer.score(
                tree, spans, drug=review.drug, condition=review.condition, explain=self.explain
            )
            yield list(map(_ruled, spans, aspects, scores))

    def _by_model(self, model: Model, ready: list[tuple[Record, Prepared]]) -> Iterator[list[Clause]]:
        parsed = [
            Parsed(
                number,
                prepared.tree,
                unlabelled(self._kept(review) or prepared.clauses),
                review.drug,
                review.condition,
                sections=review.sections,
            )
            for number, (review, prepared) in enumerate(ready)
        ]
        for review, scores in zip(parsed, model.score_all(parsed), strict=True):
            yield [
                place | self._learned(model, score)
                for place, score in zip(review.clauses, scores, strict=True)
            ]

    def _learned(self, model: Model, score: Score) -> Clause:
        """A derived answer goes in the meta, so that the codings fit the scheme of the gold."""
        labels = dict(score.labels or {})
        meta: dict[str, Any] = {} if score.value is None else {"score": score.value}
        meta |= {
            asked.name: bool(labels.pop(asked.name)) for asked in model.task.questions if asked.derived_from
        }
        if self.explain:
            meta["chances"] = {
                question: {label: round(chance, 4) for label, chance in chances.items()}
                for question, chances in (score.chances or {}).items()
            }
        return labels | {"meta": meta}

    def _failed(self, review: Record, failed: Failed) -> list[Clause]:
        questions = ["aspect", "polarity"]
        if isinstance(self.chosen, Model):
            questions = [asked.name for asked in self.chosen.task.questions if not asked.derived_from]
        return [
            {"start": start, "end": end, **dict.fromkeys(questions), "meta": {"error": failed.error}}
            for start, end in self._kept(review) or cut(review.text, [])
        ]

    def _in_parallel(self, batches: Iterator[list[Record]], processes: int) -> Iterator[list[Record]]:
        """Unlike the pool's own `map`, this does not read ahead to the end of the file."""
        with ProcessPoolExecutor(processes, initializer=_begin_helper, initargs=(self,)) as pool:
            running: deque[Future[list[Record]]] = deque()
            for batch in batches:
                running.append(pool.submit(_code, batch))
                if len(running) > 2 * processes:
                    yield running.popleft().result()
            yield from map(Future.result, running)


def _ruled(where: Span, aspect: str, score: Score) -> Clause:
    meta: dict[str, Any] = {"error": score.error} if score.error else {"score": score.value}
    if score.trace:
        meta["trace"] = score.trace
    return {"start": where[0], "end": where[1], "aspect": aspect, "polarity": score.polarity, "meta": meta}


def _concepts(tree: Tree, where: Span) -> list[dict[str, Any]]:
    return [concept._asdict() for concept in tree.concepts if where[0] <= concept.start < where[1]]


_analysis = Analysis()  # in a helper process: a model is too large to send with each batch


def _code(reviews: list[Record]) -> list[Record]:
    return _analysis.code(reviews)


def _begin_helper(analysis: Analysis) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it does."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(0)

    global _analysis
    _analysis = analysis
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
