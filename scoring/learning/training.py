"""Training a learner on a study's development gold, and entering it in the comparison table."""

from collections.abc import Iterator, Sequence

from django.db import transaction

from annotation.chunks import chunks
from annotation.counting import counted
from annotation.errors import Refusal
from annotation.gold.settling import lock
from annotation.models import Job, Split, Study
from annotation.scheme import Scheme
from scoring.evaluation.basis import all_gold, fair_gold
from scoring.evaluation.entrants import as_coding, enter, ready, store_answers
from scoring.learners import boundaries, validation
from scoring.learners.catalogue import LEARNERS
from scoring.learners.method import Progress, portion
from scoring.learners.model import Training
from scoring.learners.task import Asked
from scoring.learners.uncertainty import disputes
from scoring.learning import gold, storing
from scoring.learning.doubts import CALIBRATED, CONFIDENT
from scoring.learning.reading import progress_of, read_gold, rules_aspects
from scoring.learning.storing import BOUNDARIES, State
from scoring.models.learning import Doubt, TrainedModel
from scoring.parsed import Parsed
from scoring.refining.versions import in_force
from scoring.rules.score import Score

NEURAL_FOLDS = 3  # each takes minutes
Scored = Sequence[tuple[Parsed, list[Score]]]


def train(job: Job, study: Study) -> None:
    learner, encoder = job.params["learner"], job.params["encoder"]
    for abandoned in study.trained_models.filter(learner=learner, state=State.STORING):
        storing.retire(abandoned)
    storing.sweep(study)
    row = TrainedModel(study=study, learner=learner, encoder=encoder, gold_mark=gold.mark(study))
    (_train_splitter if learner == BOUNDARIES else _train_scorer)(row, progress_of(job))


def _learns_from(row: TrainedModel, reviews: Sequence[Parsed]) -> None:
    row.review_ids = [review.id for review in reviews]
    row.reviews, row.clauses = len(reviews), sum(len(review.clauses) for review in reviews)


def _train_splitter(row: TrainedModel, progress: Progress) -> None:
    # Where boundaries were locked, they are the machine's own.
    free = gold.development_gold(row.study).exclude(batch__boundaries_locked=True)
    reviews = read_gold(free, portion(progress, 0, 0.2))
    splitter = boundaries.train_splitter(reviews, portion(progress, 0.2, 0.5))
    _learns_from(row, reviews)
    if judged := _fair_ids(row.study).intersection(row.review_ids):
        contest = boundaries.cross_validate_splitter(reviews, portion(progress, 0.5, 0.9), judged)
        row.own_figure, row.rules_figure, row.p_value = contest
        row.figures = [{"title": "Boundaries", "measure": "F1", "value": contest.model}]
    storing.store(row, splitter.to_bytes())
    storing.advance(row, State.READY)


def _train_scorer(row: TrainedModel, progress: Progress) -> None:
    study, scheme = row.study, row.study.scheme
    # Read first, so that gold which changes meanwhile is seen to have changed.
    gold_ids = dict(study.reviews.filter(gold__isnull=False).values_list("pk", "gold"))
    reviews = read_gold(gold.development_gold(study), portion(progress, 0, 0.1))
    reviews = [review for review in reviews if review.id in gold_ids]
    options = {"encoder": row.encoder} if row.encoder else {}
    training = Training(row.learner, reviews, scheme.asked, portion(progress, 0.1, 0.25), **options)
    names = {question.name for question in scheme.asked}
    if not (questions := [asked for asked in training.task.questions if asked.name in names]):
        raise Refusal(f"“{row.learner}” answers none of this study's questions.")

    folds = NEURAL_FOLDS if row.encoder else validation.FOLDS
    if needs_gold := LEARNERS[row.learner].needs_gold:
        scores = validation.out_of_fold(training, folds, portion(progress, 0.25, 0.75))
    model = training.model(progress=portion(progress, 0.75, 0.92))
    if not needs_gold:
        scores = training.scores(model, range(len(reviews)))
    held_out = list(zip(reviews, scores, strict=True))
    tested: list[tuple[Parsed, list[Score]]] = []
    unseen = read_gold(all_gold(study, Split.TEST), portion(progress, 0.92, 0.94))
    for some in chunks(unseen, storing.reviews_per_step(row)):
        progress(0.94 + 0.05 * len(tested) / len(unseen))
        tested += zip(some, model.score_all(some), strict=True)

    _learns_from(row, reviews)
    _measure(row, scheme, questions, held_out)
    row.skipped = list(training.task.skipped.values())
    storing.store(row, model.to_bytes())
    about = LEARNERS[row.learner].description + (f" ({row.encoder})" if row.encoder else "")
    if needs_gold:
        about += (
            f". Trained on {counted(row.reviews, 'development review')}, "
            f"which it answers by {folds}-fold cross-validation"
        )
    entrant = enter(
        study, row.learner, questions=[asked.name for asked in questions], version=row.version, about=about
    )
    codings = {review.id: as_coding(scheme, review.spans, given) for review, given in [*held_out, *tested]}
    store_answers(entrant, codings, gold_ids)
    if row.learner in CALIBRATED:
        _store_doubts(row, held_out, gold_ids)
    with transaction.atomic():
        storing.advance(row, State.READY)
        Doubt.objects.filter(model__study=study, model__learner=row.learner).exclude(model=row).delete()
        ready(entrant)


def _fair_ids(study: Study) -> set[int]:
    """A model is measured on the gold that the comparison table uses, so that the two agree."""
    return set(fair_gold(study, Split.DEVELOPMENT).values_list("pk", flat=True))


def _measure(row: TrainedModel, scheme: Scheme, questions: Sequence[Asked], held_out: Scored) -> None:
    fair_ids = _fair_ids(row.study)
    if not (fair := [(review, scores) for review, scores in held_out if review.id in fair_ids]):
        return
    reviews, scores = zip(*fair, strict=True)
    for asked in questions:
        question = scheme.question(asked.name)
        figure = validation.headline(asked, validation.measured(asked, reviews, scores))
        row.figures.append(
            {"title": question.title, "measure": "mean F1" if asked.several else "accuracy"}
            | {"value": figure.value, "low": figure.low, "high": figure.high}
        )
        if question.machine == "aspect" and not asked.several and figure.value is not None:
            rules = in_force(row.study).scorer
            tagged = [
                [Score(None, None, labels={asked.name: aspect}) for aspect in rules_aspects(rules, review)]
                for review in reviews
            ]
            ours, theirs = (validation.marked(asked, reviews, each) for each in (scores, tagged))
            contest = validation.contest(ours, theirs, len(reviews), "accuracy")
            row.own_figure, row.rules_figure, row.p_value = contest


def _store_doubts(row: TrainedModel, held_out: Scored, gold_ids: dict[int, int]) -> None:
    def doubts(review: Parsed, scores: list[Score]) -> Iterator[Doubt]:
        for place, (clause, score) in enumerate(zip(review.clauses, scores, strict=True)):
            for question, chance in disputes(clause, score).items():
                if score.labels and chance >= CONFIDENT:
                    where = {"review_id": review.id, "gold_id": gold_ids[review.id], "place": place}
                    yield Doubt(
                        model=row, question=question, answer=score.labels[question], chance=chance, **where
                    )

    for chunk in chunks(held_out):
        with transaction.atomic():
            lock([review.id for review, _ in chunk])  # in the order in which an erasure locks
            storing.advance(row, State.STORING)
            Doubt.objects.bulk_create(doubt for scored in chunk for doubt in doubts(*scored))
