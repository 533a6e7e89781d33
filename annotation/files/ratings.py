"""Ratings as people write them."""

import re
from functools import lru_cache

NUMBER = r"\d{1,3}(?:[.,]\d+)?(?:e[+-]?\d{1,2})?"
RATING = re.compile(rf"({NUMBER})\s*(?:(?:/|of|out of)\s*([1-9]\d{{0,2}}))?\s*(?:stars?)?", re.IGNORECASE)
USUAL_SCALES = (5, 10, 100)


@lru_cache(maxsize=1024)
def parse_rating(cell: str) -> tuple[float, int | None] | None:
    """The value, and the top of its scale if the cell says: "7", "7,5", "8/10", "4 out of 5 stars"."""
    if not (match := RATING.fullmatch(cell.strip())):
        return None
    return float(match[1].replace(",", ".")), int(match[2]) if match[2] else None
