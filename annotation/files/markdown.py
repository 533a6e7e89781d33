"""Markdown in which users' words stay words: no link, tag, heading or extra cell."""

import re
from collections.abc import Iterable, Sequence

SPECIAL = re.compile(r"[\\`*\[\]<>|#&~$]|\b_|_\b")


def escaped(text: str) -> str:
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(escaped, row))} |" for row in [head, ["---"] * len(head), *rows])
