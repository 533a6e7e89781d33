from django.urls import URLPattern, path

from annotation.agreement import downloads, tabs, views
from annotation.keeping import Kept


def _page(route: str, name: str, figures: Kept, tab: str, *choices: str) -> URLPattern:
    """`choices` are the parts of an address's query that the figures depend on."""
    return path(
        f"agreement/{route}", views.page, {"figures": figures, "tab": tab, "choices": choices}, name=name
    )


urlpatterns = [
    _page("", "agreement", tabs.summary, "summary"),
    _page("labels/", "agreement_labels", tabs.labels, "labels", "question", "pair"),
    _page(
        "labels/clauses/",
        "agreement_clauses",
        tabs.clauses,
        "labels",
        "question",
        "pair",
        "row",
        "column",
        "either",
    ),
    _page("boundaries/", "agreement_boundaries", tabs.boundaries, "boundaries"),
    _page("coders/", "agreement_coders", tabs.coders, "coders", "question", "boundaries"),
    _page("trends/", "agreement_trends", tabs.trends, "trends"),
    _page("report/", "agreement_report", tabs.report, "report"),
    path("agreement/headline/", views.overview_card, name="agreement_headline"),
    path("agreement/report.<suffix>", downloads.report, name="agreement_download"),
    path("agreement/matrix.csv", downloads.matrix, name="agreement_matrix"),
]
