"""Lists come a page at a time. A cursor marks a row, so none is missed or repeated while people work."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from django.db.models import QuerySet
from msgspec import Meta
from rest_framework.request import Request

from annotation.pages import site_address
from drugreviews.api.reading import Id, Sent

Item = TypeVar("Item")


class Paged(Sent, kw_only=True):
    cursor: Annotated[Id, Meta(description="Where to go on from. Follow `next`, which sets it.")] = 0
    limit: Annotated[int, Meta(ge=1, le=1000, description="The most results on a page.")] = 100


class Page(msgspec.Struct, Generic[Item]):
    results: list[Item]
    next: Annotated[str | None, Meta(description="The next page's address, or null on the last.")]


def page_of(
    request: Request, query: Paged, rows: QuerySet[Any], describe: Callable[[QuerySet[Any]], Iterable[Item]]
) -> Page[Item]:
    """Oldest first. Ids are found before rows, which spares the database from sorting whole reviews."""
    ids = list(
        rows.filter(pk__gt=query.cursor).order_by("pk").values_list("pk", flat=True)[: query.limit + 1]
    )
    results = list(describe(rows.model.objects.filter(pk__in=ids[: query.limit]).order_by("pk")))
    if len(ids) <= query.limit:
        return Page(results, None)
    onward = request.query_params.copy()
    onward["cursor"] = str(ids[query.limit - 1])
    return Page(results, f"{site_address(request)}{request.path}?{onward.urlencode()}")
