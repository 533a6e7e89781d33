from typing import Annotated, Literal

from msgspec import Meta

from annotation.agreement import figures
from annotation.models import Member, Role
from annotation.stats.report import Report
from drugreviews.api.operations import operation
from drugreviews.api.reading import Sent

REPORTS = {"headline": figures.headline, "statistics": figures.full_report, "all": figures.detailed_report}


class AgreementQuery(Sent):
    detail: Annotated[
        Literal["headline", "statistics", "all"],
        Meta(
            description="`statistics` adds every coefficient, and `all` each pair of coders and each label."
        ),
    ] = "headline"


@operation(Role.ADJUDICATOR, heavy=True)
def get_agreement(member: Member, query: AgreementQuery) -> Report:
    """How far the coders agree.

    A figure is at `questions.<name>.<statistic>.value`, beside its interval, and is null where undefined.
    `assisted` and `unassisted` hold the same for the reviews coded with and without suggestions.
    """
    return REPORTS[query.detail](member.study)
