from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from annotation.agreement.choices import chosen_question
from annotation.agreement.figures import detailed_report, full_report
from annotation.agreement.matrix import raw_matrix
from annotation.agreement.paper import Paper
from annotation.agreement.sample import Sample
from annotation.exports.downloads import file_name
from annotation.models import Member, Role, Study
from annotation.pages import study_view
from annotation.stats.report import as_json

TYPES = {"md": "text/markdown", "tex": "text/x-tex", "csv": "text/csv", "json": "application/json"}


@study_view(Role.ADJUDICATOR)
def report(request: HttpRequest, member: Member, suffix: str) -> HttpResponse:
    if suffix not in TYPES:
        raise Http404
    study = member.study
    if suffix == "json":
        return _attachment(study, "agreement", suffix, as_json(detailed_report(study)))
    paper = Paper(study, full_report(study))
    writers = {"md": paper.markdown, "tex": paper.latex, "csv": paper.csv}
    return _attachment(study, "agreement", suffix, writers[suffix]())


@study_view(Role.MANAGER)
def matrix(request: HttpRequest, member: Member) -> HttpResponse:
    study = member.study
    question = chosen_question(request.GET, study)
    lines = raw_matrix(member, Sample(study), question, numbered="numbered" in request.GET)
    return _attachment(study, f"{study.scheme.questions[question].name} matrix", "csv", lines)


def _attachment(study: Study, name: str, suffix: str, content: object) -> HttpResponse:
    disposition = content_disposition_header(True, file_name(f"{study.name} {name}", suffix))
    return HttpResponse(
        content, f"{TYPES[suffix]}; charset=utf-8", headers={"Content-Disposition": disposition}
    )
