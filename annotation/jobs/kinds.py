"""What is known of each kind of job. `running.step_of` fills this in."""

from dataclasses import dataclass
from typing import Literal

# urgent: someone is waiting at a page, so it goes before all others.
# long: one step may take hours, so it gets a process of its own and holds no other job up.
Pace = Literal["urgent", "usual", "long"]


@dataclass(frozen=True)
class Kind:
    title: str
    pace: Pace
    cancellable: bool
    in_order: bool = False  # a study's jobs of this kind run one at a time, the oldest first


KINDS: dict[str, Kind] = {}


def paced(pace: Pace) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.pace == pace]
