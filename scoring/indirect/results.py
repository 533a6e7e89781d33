"""Each method's figures, as they are stored and shown."""

import msgspec

from annotation.stats.resampling import Estimate


class Result(msgspec.Struct, frozen=True):
    method: str
    precision: Estimate  # right, of the clauses that it answered
    recall: Estimate  # right, of all the clauses
    f1: Estimate


class Results(msgspec.Struct, frozen=True):
    methods: list[Result] = []  # on gold clauses that are positive or negative and name an affected entity
    settling: list[tuple[str, Estimate]] = []  # accuracy on ambiguous concepts, by method
