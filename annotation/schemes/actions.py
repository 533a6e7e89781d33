from django.db import transaction

from annotation.batches.queueing import set_unassisted
from annotation.coding.turns import take_turn
from annotation.errors import Conflict, Refusal
from annotation.gold.study_settings import settle_again
from annotation.models import Assignment, Batch, Gold, Member, Role, SchemeVersion, Study
from annotation.scheme import Scheme
from annotation.schemes.revising import revised
from annotation.signals import scheme_changed


def in_use(study: Study) -> bool:
    """Whether any label may have been given, if only on a screen that is still open."""
    shown = Assignment.objects.filter(coder__study=study).exclude(state=Assignment.State.RESERVED)
    return shown.exists() or _has_gold(study)


@transaction.atomic
def edit(actor: Member, draft: Scheme, *, based_on: int, note: str = "") -> SchemeVersion:
    """Saves the draft, made from version number `based_on`, as the codebook's next version."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    study = actor.study
    current = study.scheme_versions.latest("number")
    if current.number != based_on:
        raise Conflict(
            f"{current.author.name} saved version {current.number} while you were editing. "
            "Saving again will replace their changes with what you see here."
        )
    scheme = revised(current.scheme, draft, in_use=in_use(study))
    if scheme == current.scheme:
        raise Refusal("Nothing has changed, so there is no new version to save.")
    coded = Assignment.objects.filter(coder__study=study, state=Assignment.State.SUBMITTED)
    if scheme.unit != current.scheme.unit and (coded.exists() or _has_gold(study)):
        raise Refusal(f"Reviews have been coded by {current.scheme.unit}. Another unit needs a new study.")
    study.scheme_version = study.scheme_versions.create(
        number=current.number + 1, definition=scheme.to_json(), note=note, author=actor
    )
    actor.log("edited the codebook", version=current.number + 1)
    if scheme.unit != current.scheme.unit:
        for batch in study.batches.all():
            set_unassisted(batch, Batch().unassisted_percent)
    if _retired(scheme) != _retired(current.scheme):
        settle_again(study)  # nobody need adjudicate a question that is no longer asked
    scheme_changed.send(Study, study=study)
    return study.scheme_version


def _retired(scheme: Scheme) -> set[str]:
    return {question.name for question in scheme.questions if question.retired}


def _has_gold(study: Study) -> bool:
    return Gold.objects.filter(scheme_version__study=study).exists()
