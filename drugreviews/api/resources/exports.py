from django.http import StreamingHttpResponse

from annotation.exports.downloads import download
from annotation.exports.formats import FORMATS, export
from annotation.exports.snapshots import What, awaiting_adjudication, take
from annotation.models import Member, Role
from drugreviews.api.operations import operation
from drugreviews.api.reading import Sent, one_of

FormatName = one_of(FORMATS)


class NewExport(Sent):
    what: What = What.GOLD
    format: FormatName = "jsonl"  # type: ignore[valid-type]


@operation(Role.MANAGER, heavy=True, media_types=[each.content_type for each in FORMATS.values()])
def export_study(member: Member, body: NewExport) -> StreamingHttpResponse:
    """Download the gold, the codings or the reviews.

    You are not given a review to code once you have downloaded its labels. The header `X-Rows` counts
    the reviews or codings, and `X-Awaiting-Adjudication` the coded reviews that are not gold yet.
    """
    study, snapshot = member.study, take(member.study, body.what)
    response = download(export(member, snapshot, body.format), f"{study.name} {body.what}", body.format)
    response["X-Rows"], response["X-Awaiting-Adjudication"] = len(snapshot.ids), awaiting_adjudication(study)
    return response
