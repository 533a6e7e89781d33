"""Asking for the figures, and telling whether they are still fresh."""

from django.db import transaction
from django.db.models import Max

from annotation.errors import Refusal
from annotation.jobs.running import enqueue
from annotation.models import Member, Role, Study
from annotation.scheme import Question, Scheme
from scoring.models.patients import Digest
from scoring.refining.versions import in_force

JOB = "patients"


def applies(scheme: Scheme) -> bool:
    return bool(scheme.answered_by("aspect") and scheme.answered_by("polarity"))


def questions(scheme: Scheme) -> tuple[Question, Question]:
    aspect, polarity = scheme.answered_by("aspect"), scheme.answered_by("polarity")
    if aspect is None or polarity is None:
        raise Refusal("“What patients say” needs a codebook with an aspect and a polarity question.")
    return aspect, polarity


@transaction.atomic
def ask_for_figures(actor: Member) -> None:
    """Carries on with a reading that is under way, or that was stopped."""
    actor.require(Role.MANAGER)
    study = actor.study
    questions(study.scheme)
    start = {"number": in_force(study).number, "last_gold": _last_gold(study)}
    if Digest.objects.get_or_create(study=study, finished=False, defaults=start)[1]:
        actor.log("asked for what patients say")
    enqueue(JOB, study)


def latest(study: Study) -> Digest | None:
    return study.digests.filter(finished=True).order_by("pk").last()


def changes_since(digest: Digest) -> list[str]:
    study = digest.study
    changes = {
        "reviews were added": study.reviews.filter(pk__gt=digest.last_review).exists(),
        "gold changed": _last_gold(study) != digest.last_gold,
        "other rules were published": in_force(study).number != digest.number,
    }
    return [change for change, happened in changes.items() if happened]


def _last_gold(study: Study) -> int:
    return study.reviews.filter(gold__isnull=False).aggregate(last=Max("gold"))["last"] or 0
