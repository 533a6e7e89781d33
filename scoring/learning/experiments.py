"""The jobs that measure learners without keeping a model: the learning curve, and the papers' protocol."""

from typing import Any

import msgspec

from annotation.counting import counted
from annotation.errors import Refusal
from annotation.models import Job, Split, Study
from scoring.evaluation import basis
from scoring.learners import catalogue, protocol, validation
from scoring.learners.method import portion
from scoring.learners.model import Training, train
from scoring.learning import gold, storing
from scoring.learning.reading import progress_of, read_gold
from scoring.learning.tables import coefficients, comparisons


def draw_curve(job: Job, study: Study) -> None:
    progress, mark, scheme = progress_of(job), gold.mark(study), study.scheme
    reviews = read_gold(gold.development_gold(study), portion(progress, 0, 0.1))
    training = Training("linear", reviews, scheme.asked, portion(progress, 0.1, 0.2))
    points = list(validation.learning_curve(training, progress=portion(progress, 0.2, 1)))
    curves = [
        {
            "title": scheme.question(asked.name).title,
            "measure": "mean F1" if asked.several else "accuracy",
            "points": [
                {"reviews": point.reviews} | msgspec.to_builtins(point.figures[asked.name])
                for point in points
            ],
        }
        for asked in training.task.questions
    ]
    chosen = basis.model_chosen(study, Split.DEVELOPMENT)
    _keep(job, study, mark, {"reviews": len(reviews), "model_chosen": chosen, "curves": curves})


def cross_validate(job: Job, study: Study) -> None:
    progress, mark, scheme, names = progress_of(job), gold.mark(study), study.scheme, job.params["scorers"]
    described = basis.describe(study, Split.DEVELOPMENT)
    reviews = read_gold(basis.fair_gold(study, Split.DEVELOPMENT), portion(progress, 0, 0.1))
    neural = storing.newest(study).get("neural")
    encoder = neural.encoder if neural else catalogue.ENCODER
    results, share = [], 0.85 / len(names)
    for done, name in enumerate(names):
        part = portion(progress, 0.1 + done * share, 0.1 + (done + 1) * share)
        options = {"encoder": encoder} if name == "neural" else {}
        results += protocol.cross_validate(name, reviews, protocol.PAPER_FOLDS, part, scheme.asked, **options)
    if not results:
        raise Refusal("None of those scorers answers this study's questions.")
    tables = list(comparisons(results, scheme))
    if "khoo" in names:
        tables += coefficients(train("khoo", reviews, scheme.asked, portion(progress, 0.95, 1)), scheme)
    chosen = described["model_chosen"]
    notes = [
        *(["These reviews and their gold are made up."] if study.is_demo else []),
        f"{protocol.PAPER_FOLDS}-fold cross-validation, grouped by review, on "
        f"{counted(len(reviews), 'gold review')} of the development split.",
        f"Coded reviews that awaited adjudication: {described['awaiting_adjudication']:,}.",
        *([f"Left out as no fair sample: {chosen:,} that a model chose for coding."] if chosen else []),
        "The t-tests are two-sided and paired by fold, on accuracy, or on mean F1 where several labels can "
        "apply. Folds share most of their training data, which the corrected p allows for "
        "(Nadeau & Bengio, 2003). Intervals are 95%, from resampling whole reviews.",
        *([f"The encoder of “neural” is {encoder}."] if "neural" in names else []),
    ]
    _keep(job, study, mark, {"scorers": names, "tables": tables, "notes": notes, "results": results})


def _keep(job: Job, study: Study, mark: str, content: dict[str, Any]) -> None:
    plain = msgspec.json.decode(msgspec.json.encode(content))  # which also turns NaN into null
    study.experiments.update_or_create(kind=job.kind, defaults={"content": plain, "gold_mark": mark})
