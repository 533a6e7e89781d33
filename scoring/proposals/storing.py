"""Where miners leave their proposals."""

from collections.abc import Iterable
from itertools import islice

import msgspec

from annotation.models import Study
from scoring.induction.proposal import Proposal
from scoring.models.proposals import Mined

MOST = 1000  # from one miner: more than anyone will read


def store_proposals(study: Study, miner: str, proposals: Iterable[Proposal], about: str = "") -> None:
    """They come best first, and replace the miner's earlier ones. `about` says what was read."""
    packed = msgspec.msgpack.encode(list(islice(proposals, MOST)))
    Mined.objects.update_or_create(study=study, miner=miner, defaults={"proposals": packed, "about": about})


def proposals_in(mined: Mined) -> list[Proposal]:
    return msgspec.msgpack.decode(mined.proposals, type=list[Proposal])
