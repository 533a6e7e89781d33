"""The word lists in `data/`, which share one layout: `[heading]`, entries beneath it, `#` comments."""

from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).with_name("data")


def entries(name: str) -> Iterator[tuple[str, str]]:
    """Each line of a list, with the heading that it stands under."""
    heading = ""
    for line in map(str.strip, (FOLDER / name).read_text(encoding="utf-8").splitlines()):
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and not line.startswith("#"):
            yield heading, line


def items(line: str) -> list[str]:
    return [item.strip() for item in line.split(",") if item.strip()]


def classes(name: str) -> dict[str, frozenset[str]]:
    """A list whose lines are comma-separated members of the class in their heading."""
    members: dict[str, frozenset[str]] = {}
    for heading, line in entries(name):
        members[heading] = members.get(heading, frozenset()).union(items(line))
    return members
