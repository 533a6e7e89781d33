"""Accepting and rejecting proposals. One is accepted for as long as its edits are in the draft."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from django.db import transaction

from annotation.errors import Conflict
from annotation.models import Member, Role, Study
from scoring.induction.proposal import Proposal
from scoring.models.proposals import Mined, Rejection
from scoring.proposals.storing import proposals_in
from scoring.refining.versions import add_to_draft, draft_of, remove_from_draft
from scoring.rules.edits import Edit

# "overruled": the draft has other edits of all its terms.
State = Literal["open", "accepted", "rejected", "overruled"]


class Listed(NamedTuple):
    proposal: Proposal
    miner: str
    rank: int
    state: State
    to_add: list[Edit]  # never one that would replace an edit that is already there
    added: list[Edit]
    rivals: list[Edit]  # the draft's other edits of its terms


def listing(study: Study) -> list[Listed]:
    """Each miner's proposals, best first."""
    drafted = {edit.slot: edit for edit in draft_of(study).recipe.edits}
    rejected = set(Rejection.objects.filter(study=study).values_list("proposal_id", flat=True))
    listed = []
    for mined in Mined.objects.filter(study=study).order_by("miner"):
        for rank, proposal in enumerate(proposals_in(mined), 1):
            to_add = [edit for edit in proposal.edits if edit.slot not in drafted]
            added = [edit for edit in proposal.edits if drafted.get(edit.slot) == edit]
            rivals = [drafted[edit.slot] for edit in proposal.edits if drafted.get(edit.slot, edit) != edit]
            state = _state(to_add, added, proposal.id in rejected)
            listed.append(Listed(proposal, mined.miner, rank, state, to_add, added, rivals))
    return listed


def _state(to_add: list[Edit], added: list[Edit], rejected: bool) -> State:
    if added and not to_add:
        return "accepted"
    return "rejected" if rejected else "open" if to_add else "overruled"


def find(study: Study, ids: Collection[str]) -> list[Listed]:
    wanted = set(ids)
    found = [each for each in listing(study) if each.proposal.id in wanted]
    if not found or len({each.proposal.id for each in found}) < len(wanted):
        raise Conflict("The proposals have changed since you opened this page. Reload it.")
    return found


@transaction.atomic
def accept(actor: Member, ids: Collection[str]) -> None:
    actor.require(Role.MANAGER)
    # The better of two proposals for the same thing comes last, to replace the other.
    add_to_draft(actor, [edit for each in reversed(find(actor.study, ids)) for edit in each.to_add])
    Rejection.objects.filter(study=actor.study, proposal_id__in=ids).delete()
    actor.log("accepted proposals", proposals=len(ids))


@transaction.atomic
def reject(actor: Member, ids: Collection[str]) -> None:
    actor.require(Role.MANAGER)
    found = find(actor.study, ids)
    if any(each.state == "accepted" for each in found):
        raise Conflict("Someone has accepted one of these meanwhile. Reload the page.")
    rejections = [Rejection(study=actor.study, proposal_id=each.proposal.id, by=actor) for each in found]
    Rejection.objects.bulk_create(rejections, ignore_conflicts=True)
    actor.log("rejected proposals", proposals=len(ids))


@transaction.atomic
def reopen(actor: Member, ids: Collection[str]) -> None:
    """Undoes either decision."""
    actor.require(Role.MANAGER)
    if added := [edit for each in find(actor.study, ids) if each.state == "accepted" for edit in each.added]:
        remove_from_draft(actor, added)
    Rejection.objects.filter(study=actor.study, proposal_id__in=ids).delete()
    actor.log("reopened proposals", proposals=len(ids))
