"""How any scorer gets into the comparison table: `enter` it, `store_answers`, and call it `ready`."""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction

from annotation.chunks import chunks
from annotation.clauses import Clause, Span
from annotation.errors import Refusal
from annotation.gold.settling import lock
from annotation.models import Study
from annotation.scheme import Scheme
from scoring.models.evaluation import Answer, Entrant
from scoring.rules.score import Score


@transaction.atomic
def enter(
    study: Study,
    name: str,
    *,
    questions: Iterable[str],
    version: str,
    about: str = "",
    kind: str = Entrant.Kind.LEARNED,
    number: int | None = None,
) -> Entrant:
    """Safe to repeat. A new `version` drops the answers of the old one, and is not compared until `ready`."""
    fields = {"kind": kind, "about": about, "version": version, "number": number, "questions": [*questions]}
    entrant, _ = Entrant.objects.select_for_update().get_or_create(study=study, name=name, defaults=fields)
    if entrant.kind != kind:
        raise Refusal(f"There is already a scorer called “{name}”. Choose another name.")
    if (entrant.version, entrant.questions) != (version, fields["questions"]):
        entrant.answers.all().delete()
        study.entrants.filter(pk=entrant.pk).update(ready=False, **fields)
        entrant.refresh_from_db()
    return entrant


def store_answers(
    entrant: Entrant, answers: Mapping[int, list[Clause]], gold_ids: Mapping[int, int] | None = None
) -> None:
    """Stores a coding for each review id. Its clauses must tile the text, but need not be gold's.

    A scorer that learned from development gold must give out-of-fold answers there.
    """
    for chunk in chunks(answers):
        with transaction.atomic():
            present = [review.pk for review in lock(chunk) if review.study_id == entrant.study_id]
            Answer.objects.bulk_create(
                (
                    Answer(
                        entrant=entrant, review_id=pk, gold_id=(gold_ids or {}).get(pk), clauses=answers[pk]
                    )
                    for pk in present
                ),
                update_conflicts=True,
                unique_fields=["entrant", "review"],
                update_fields=["gold", "clauses"],
            )


@transaction.atomic
def ready(entrant: Entrant) -> None:
    """Call this again after storing further answers."""
    entrant.ready = True
    entrant.save(update_fields=["ready", "changed_at"])
    entrant.study.evaluations.filter(outdated=False).update(outdated=True)


@transaction.atomic
def withdraw(entrant: Entrant) -> None:
    """Test evaluations keep its figures."""
    entrant.study.evaluations.filter(outdated=False).update(outdated=True)
    entrant.answers.all().delete()
    entrant.delete()


def as_coding(scheme: Scheme, spans: Iterable[Span], scores: Sequence[Score]) -> list[Clause]:
    """A clause on which the scorer failed has no answer, which counts as wrong."""
    question = scheme.answered_by("polarity")
    return [
        {"start": start, "end": end}
        | ({question.name: score.polarity} if question and score.polarity else {})
        | (score.labels or {})
        for (start, end), score in zip(spans, scores, strict=True)
    ]
