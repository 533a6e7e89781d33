"""Figures that read every coding of a study.

A small study's are worked out as the page is asked for. A large study's take many seconds, so a worker
makes them, and meanwhile the page shows the last ones with their date.
"""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from importlib.metadata import version
from typing import Any, NamedTuple, TypeVar, cast

from django.core.cache import cache
from django.db.models import Max
from django.http import Http404
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.jobs.running import enqueue, step_of
from annotation.models import Coding, Gold, Job, Study

Query = dict[str, str]
Result = TypeVar("Result")

# Numbers of codings: what takes a fraction of a second, and what is still better than an empty page.
QUICK, BEARABLE = 5_000, 30_000
RELEASE = version("drugreviews")  # after an upgrade, pages may look different


class Standing(NamedTuple):
    """Quick to find, and changed by whatever changes a figure: work only grows, and all else is logged."""

    codings: int
    decisions: int
    disputes: int
    last_event: int | None
    codebook: int  # that this copy of the study has, which may be older than its last event

    @classmethod
    def of(cls, study: Study) -> "Standing":
        return cls(
            Coding.objects.filter(coder__in=study.members.all()).count(),
            Gold.objects.filter(scheme_version__in=study.scheme_versions.all()).count(),
            study.disputes.count(),
            study.events.aggregate(last=Max("pk"))["last"],
            study.scheme_version.number,
        )


def remembered(figures: Callable[[Study], Result]) -> Callable[[Study], Result]:
    """Keeps a result in this process while the study stands as it did, for all who ask for it."""

    @wraps(figures)
    def recalled(study: Study) -> Result:
        key = [figures.__name__, study.pk, study.created_at.timestamp(), *Standing.of(study)]
        return cast(Result, cache.get_or_set(":".join(map(str, key)), lambda: figures(study), None))

    return recalled


class Latest(NamedTuple):
    value: Any = None
    job: Job | None = None  # which is making newer ones
    made_at: datetime | None = None  # of older ones, if there are any

    @property
    def missing(self) -> bool:
        return bool(self.job and not self.made_at)


@dataclass(frozen=True)
class Kept:
    work: Callable[[Study, Query], Any]  # gives JSON
    also: Callable[[Study], object] = lambda study: None  # what else they depend on

    def latest(self, study: Study, query: Query) -> Latest:
        standing = Standing.of(study)
        if standing.codings <= QUICK:
            return Latest(self._worked(study, query))
        kept = study.kept_figures.filter(key=self._key(query)).first()
        if kept and kept.standing == self._described(study, standing):
            return Latest(kept.value)
        if not kept and standing.codings <= BEARABLE:
            return Latest(self.make(study, query))
        params = {"figures": self._name, "query": query}
        # One that failed is left for a manager to retry, or a waiting page would start it again and again.
        job = study.jobs.filter(kind="figures", params=params).exclude(state=Job.State.DONE).first()
        job = job or enqueue("figures", study, **params)
        return Latest(kept.value, job, kept.made_at) if kept else Latest(job=job)

    def make(self, study: Study, query: Query) -> Any:
        began = {"standing": self._described(study, Standing.of(study)), "made_at": timezone.now()}
        value = self._worked(study, query)
        study.kept_figures.update_or_create(key=self._key(query), defaults=began | {"value": value})
        return value

    def _worked(self, study: Study, query: Query) -> Any:
        try:
            return self.work(study, query)
        except Http404:  # the query asks for what the study does not have
            return None

    @property
    def _name(self) -> str:
        return f"{self.work.__module__}.{self.work.__name__}"

    def _key(self, query: Query) -> str:
        return hashlib.sha256(json.dumps([self._name, query], sort_keys=True).encode()).hexdigest()

    def _described(self, study: Study, standing: Standing) -> str:
        return json.dumps([*standing, self.also(study), RELEASE])


@step_of("figures", "Working out figures", cancellable=False)
def make_figures(job: Job) -> bool:
    kept = import_string(job.params["figures"])
    assert isinstance(kept, Kept)
    assert job.study
    kept.make(job.study, job.params["query"])
    return False
