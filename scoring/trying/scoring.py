"""Scoring text that someone types. A worker does it, since the web process never loads the parser."""

import time
from types import SimpleNamespace
from typing import Any

import msgspec

from annotation.errors import Refusal
from annotation.jobs.running import UNFINISHED, step_of
from annotation.models import Job, Member, Role, Split, Stage

PATIENCE_SECONDS = 25  # the first try waits for the parser to load
FEWEST_TELLING_WORDS = 6  # shorter phrases turn up in test reviews by chance


def try_text(actor: Member, text: str, *, drug: str, condition: str, scorer: str) -> list[dict[str, Any]]:
    """Each clause of the text, with its aspect, score and trace."""
    actor.require(Role.MANAGER)
    unseen = actor.study.reviews.filter(split=Split.TEST).exclude(stage=Stage.POOL)
    if len(text.split()) >= FEWEST_TELLING_WORDS and unseen.filter(text__contains=text).exists():
        raise Refusal("This text is from a test review. The scorer's answers on those stay unseen.")
    params = {"text": text, "drug": drug, "condition": condition, "scorer": scorer}
    job = Job.objects.create(kind="try", params=params)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while job.state in UNFINISHED and time.monotonic() < deadline:
            time.sleep(0.02)
            job.refresh_from_db(fields=["state", "result", "error"])
    finally:
        job.delete()
    if job.result is None:
        raise Refusal(job.error or "No worker answered. Check that one is running, and try again.")
    return job.result


@step_of("try")
def score_text(job: Job) -> bool:
    from scoring.language.prepare import Failed, prepare
    from scoring.scorers import get_scorer

    typed = SimpleNamespace(**job.params, sections=[])
    (prepared,) = prepare([typed])
    if isinstance(prepared, Failed):
        raise Refusal(f"This text could not be parsed. {prepared.error}")
    scores = get_scorer(typed.scorer).score(
        prepared.tree, prepared.clauses, drug=typed.drug, condition=typed.condition, explain=True
    )
    job.result = [
        {"start": start, "end": end, "aspect": aspect, **msgspec.to_builtins(score)}
        for (start, end), aspect, score in zip(prepared.clauses, prepared.aspects, scores, strict=True)
    ]
    return False
