"""The highest rating possible, for files that do not say."""

import re
from collections import defaultdict

from annotation.files.names import find, plain
from annotation.files.ratings import USUAL_SCALES, parse_rating
from annotation.files.rows import Row, Table

SCALE_IN_NAME = re.compile(r"(?:[01]\s*(?:-|–|to)\s*|of\s*|/\s*)([1-9]\d{0,2})\b")
ID_PREFIX = re.compile(r"[^\W\d]+(?=[-_:]\d)")
ENOUGH_RATINGS = 30  # for none above 5 to mean that 5 is the top

# A slice of a site's reviews may hold no high rating, so its scale goes by the site's name or columns.
SITES = {
    "drugscom": ({"drugname", "review", "rating", "usefulcount"}, 10),
    "druglib": ({"urldrugname", "rating"}, 10),
    "webmd": ({"easeofuse", "effectiveness", "satisfaction"}, 5),
    "askapatient": ({"reason", "sideeffects", "comments", "rating"}, 5),
}


def source_column(table: Table) -> str | None:
    return find(table.columns, "source", "site", "website", "platform", "dataset", "origin")


def source_of(row: Row, source: str | None, id: str | None) -> str:
    """Where a review was collected: by a column for that, or by an id such as "webmd-12"."""
    if source:
        return row.text(source).strip()
    return prefix[0] if (prefix := ID_PREFIX.match(row.text(id))) else ""


def guess_scales(table: Table, text: tuple[str, ...], rating: str, id: str | None) -> dict[str, int | None]:
    """By source, since a merged file mixes them."""
    if stated := SCALE_IN_NAME.search(rating):
        return {"": int(stated[1])}
    spelt = {plain(column) for column in table.columns}
    if "ratingscale" in spelt:  # each row has its own
        return {}
    source = source_column(table)
    for signature, scale in SITES.values():
        if signature <= spelt and not source:
            return {"": scale}
    # Every review counts, since the file may be sorted by rating. A row of totals does not.
    values = defaultdict(list)
    for row in table:
        if (parsed := parse_rating(row.text(rating))) and not parsed[1] and any(map(row.text, text)):
            values[source_of(row, source, id)].append(parsed[0])
    overall = _holding([value for own in values.values() for value in own])
    return {
        name: _of_site(name) or (_holding(own) if len(own) >= ENOUGH_RATINGS else overall)
        for name, own in values.items()
    }


def _of_site(source: str) -> int | None:
    return next((scale for site, (_, scale) in SITES.items() if site in plain(source)), None)


def _holding(values: list[float]) -> int | None:
    """The least usual scale that holds them all, but for a stray 99."""
    high = sorted(values)[len(values) * 99 // 100] if values else 0
    return next((scale for scale in USUAL_SCALES if high <= scale), None)
