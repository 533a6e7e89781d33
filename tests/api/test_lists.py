from typing import get_origin

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Study
from annotation.studies.actions import create_study
from drugreviews.api.paging import Page
from tests.api.calling import operations
from tests.api.world import furnish
from tests.making import add_reviews

LISTS = [route for (_, route), operation in operations().items() if get_origin(operation.answer) is Page]


def test_no_list_needs_more_queries_for_more_rows(api, manager):
    def measured():
        for route in LISTS:
            with CaptureQueriesContext(connection) as queries:
                page = api.get(route.replace("<int:study_id>", str(manager.study_id)))
            yield route, len(page["results"]), len(queries)

    furnish(manager)
    list(measured())  # some record that they were seen, the first time
    before = list(measured())
    furnish(manager, 3)
    create_study(manager.user, Study(name="Statins"))
    list(measured())
    for (route, few, queries), (_, many, more_queries) in zip(before, measured(), strict=True):
        assert 0 < few < many, route
        assert more_queries == queries, route


def test_pages_keep_their_filters_and_miss_nothing_while_rows_come_and_go(api, manager):
    reviews = add_reviews(manager, [f"{word} {number}." for number in range(5) for word in ("Rash", "Fine")])
    page = api.get("reviews/", q="rash", limit=2)
    seen = page["results"]
    api("DELETE", f"reviews/{reviews[0].pk}/")
    add_reviews(manager, ["Rash 5."])
    while page["next"]:
        page = api.get(page["next"])
        seen += page["results"]
    assert [review["text"] for review in seen] == [f"Rash {number}." for number in range(6)]
