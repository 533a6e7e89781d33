from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from msgspec import UNSET, Meta, UnsetType
from rest_framework.request import Request

from annotation.models import Member, Role, Split
from drugreviews.api.operations import operation
from drugreviews.api.paging import Page, Paged, page_of
from drugreviews.api.reading import Sent
from drugreviews.api.shapes import filled
from scoring.evaluation import actions, lineup, report
from scoring.evaluation.uploads import receive_predictions
from scoring.models.evaluation import Entrant


class Scorers(msgspec.Struct):
    names: list[str]


class NewEvaluation(Sent):
    split: Split = Split.DEVELOPMENT
    scorers: Annotated[list[str], Meta(description="By default, all.")] = []


class EvaluationQuery(Paged, kw_only=True):
    split: Split | UnsetType = UNSET


class EvaluationInfo(msgspec.Struct):
    id: int
    split: Split
    number: Annotated[int | None, Meta(description="Counts the study's evaluations of the test split.")]
    scorers: list[str]
    finished: bool
    outdated: Annotated[bool, Meta(description="Gold, the codebook or a scorer has changed since.")]
    created_at: datetime


class ModelName(Sent):
    name: Annotated[str, Meta(min_length=1, max_length=60, description="It replaces an upload of this name.")]


class PredictionsInfo(msgspec.Struct):
    id: int
    name: str
    version: str
    questions: list[str]
    changed_at: datetime


class PredictionsUploaded(PredictionsInfo):
    reviews: int
    unmatched: Annotated[int, Meta(description="Lines about no review of this study.")]
    notes: list[str]


@operation(Role.MANAGER)
def list_scorers(member: Member) -> Scorers:
    """The scorers that can be compared."""
    return Scorers(lineup.available(member.study))


@operation(Role.MANAGER)
def list_evaluations(request: Request, member: Member, query: EvaluationQuery) -> Page[EvaluationInfo]:
    """The evaluations that are kept."""
    kept = member.study.evaluations.filter(split__in=[query.split] if query.split else Split.values)
    return page_of(
        request, query, kept, lambda page: [filled(EvaluationInfo, each) for each in page.defer("gold_ids")]
    )


@operation(Role.MANAGER, status=202, heavy=True)
def evaluate(member: Member, body: NewEvaluation) -> EvaluationInfo:
    """Compare scorers against gold.

    A job finishes it. Every evaluation of the test split is counted, and reports give the count.
    """
    return filled(EvaluationInfo, actions.evaluate(member, body.split, body.scorers))


@operation(Role.MANAGER)
def get_evaluation(member: Member, evaluation_id: int) -> dict[str, Any]:
    """An evaluation's figures, as `evaluate --json` gives them.

    `scorers` is empty until `finished` is true.
    """
    return report.as_json(get_object_or_404(member.study.evaluations.defer("gold_ids"), pk=evaluation_id))


@operation(Role.MANAGER)
def list_predictions(request: Request, member: Member, query: Paged) -> Page[PredictionsInfo]:
    """The models whose predictions have been uploaded."""
    return page_of(
        request, query, _uploaded(member), lambda page: [filled(PredictionsInfo, each) for each in page]
    )


@operation(Role.MANAGER, status=201, heavy=True)
def upload_predictions(member: Member, file: UploadedFile, query: ModelName) -> PredictionsUploaded:
    """Upload another model's predictions, as a codings file.

    They are compared like any scorer's, and never count toward agreement or gold.
    """
    entrant, reviews, unmatched, notes = receive_predictions(member, query.name, file)
    return filled(PredictionsUploaded, entrant, reviews=reviews, unmatched=unmatched, notes=notes)


@operation(Role.MANAGER)
def remove_predictions(member: Member, predictions_id: int) -> None:
    """Remove a model's predictions. Evaluations keep their figures."""
    actions.remove_predictions(member, get_object_or_404(_uploaded(member), pk=predictions_id).name)


def _uploaded(member: Member) -> QuerySet[Entrant]:
    return member.study.entrants.filter(kind=Entrant.Kind.UPLOADED)
