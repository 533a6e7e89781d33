"""Scoring text that someone types. A worker does it, since the web process never loads the parser."""

import re
import time
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import msgspec
from django.db.models import Q

from annotation.coding.blindness import expose
from annotation.errors import Refusal
from annotation.identity import text_key
from annotation.jobs.running import UNFINISHED, step_of
from annotation.models import Job, Member, Role, Split, Stage, Study
from scoring.refining import versions

if TYPE_CHECKING:
    from scoring.scorers import Scorer

PATIENCE_SECONDS = 25  # the first try waits for the parser to load
FEWEST_TELLING_WORDS = 6  # shorter phrases turn up in test reviews by chance


def try_text(
    actor: Member, text: str, *, drug: str, condition: str, scorer: str = ""
) -> list[dict[str, Any]]:
    """Each clause of the text, with its aspect, score and trace.

    `scorer` is "draft", a version such as "v3" or a shipped scorer: by default, the version in force.
    """
    actor.require(Role.MANAGER)
    _scorer(actor.study, scorer)  # to refuse an unknown one at once
    _keep_blind(actor, text)
    params = {"text": text, "drug": drug, "condition": condition, "scorer": scorer, "study": actor.study_id}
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


def _keep_blind(actor: Member, text: str) -> None:
    """Refuses a test review's words. Whoever tries another review's is not asked to code it."""
    if len(text.split()) < FEWEST_TELLING_WORDS:
        return
    # Pasting changes line ends and the space around a text, so a part of a review is sought by one line.
    line = max(map(str.strip, text.splitlines()), key=lambda each: len(each.split()))
    alike = Q(text_key=text_key(text))
    if len(line.split()) >= FEWEST_TELLING_WORDS:
        alike |= Q(text__contains=line)
    found = set(actor.study.reviews.filter(alike).exclude(stage=Stage.POOL).values_list("text_key", "split"))
    if any(split == Split.TEST for _, split in found):
        raise Refusal("This text is from a test review. The scorer's answers on those stay unseen.")
    if len(found) == 1:  # or else it is a common phrase
        expose(actor, (key for key, _ in found))


def _scorer(study: Study, name: str) -> "Scorer":
    from scoring.scorers import SCORERS, get_scorer

    if name in SCORERS:  # and never a file, which `get_scorer` would also take
        return get_scorer(name)
    if numbered := re.fullmatch(r"v([0-9]{1,9})", name):
        return versions.version(study, int(numbered[1])).scorer
    if name not in ("", "draft"):
        raise Refusal(f"There is no scorer called “{name}”.")
    return (versions.draft_of(study) if name else versions.in_force(study)).scorer


@step_of("try", "Scoring a sentence", pace="urgent")
def score_text(job: Job) -> bool:
    from scoring.language.isolation import prepare_apart
    from scoring.language.prepare import Failed
    from scoring.scorers import tagger_of

    typed = SimpleNamespace(**job.params, sections=[])
    scorer = _scorer(Study.objects.get(pk=typed.study), typed.scorer)
    (prepared,) = prepare_apart([typed], tagger_of(scorer).aspects)
    if isinstance(prepared, Failed):
        raise Refusal(f"This text could not be parsed. {prepared.error}")
    scores = scorer.score(
        prepared.tree, prepared.clauses, drug=typed.drug, condition=typed.condition, explain=True
    )
    job.result = [
        {"start": start, "end": end, "aspect": aspect, **msgspec.to_builtins(score)}
        for (start, end), aspect, score in zip(prepared.clauses, prepared.aspects, scores, strict=True)
    ]
    return False
