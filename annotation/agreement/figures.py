"""A study's agreement, for its pages, downloads and data cards."""

from collections.abc import Callable, Collection

import numpy as np

from annotation.agreement.sample import Sample
from annotation.keeping import remembered
from annotation.models import Study
from annotation.stats.comparison import Comparison
from annotation.stats.confusion import Confusion
from annotation.stats.labels import LabelAgreement
from annotation.stats.report import Agreement, Report
from annotation.stats.resampling import RESAMPLES, SEED

STARTS = {"assisted": True, "unassisted": False}


def headline(study: Study, review_ids: Collection[int] | None = None) -> Report:
    """Alpha, kappa and percent for each question, and boundaries: of the study, or of some of its reviews.

    `assisted` and `unassisted` hold the same for those reviews alone, or None if there are none.
    Both are None in a study of sentences, where nothing is suggested and so everyone starts alike.
    """
    if review_ids is None:
        return _whole_headline(study)
    return _figures(Sample(study), _summary, review_ids)


@remembered
def _whole_headline(study: Study) -> Report:
    return _figures(Sample(study), _summary)


@remembered
def full_report(study: Study) -> Report:
    """As `headline`, with every statistic."""
    return _figures(Sample(study), Agreement.statistics)


def detailed_report(study: Study) -> Report:
    """As `full_report`, with each pair of coders and each label."""
    sample = Sample(study)
    return _figures(sample, lambda agreement: agreement.details([coder.name for coder in sample.coders]))


def _figures(
    sample: Sample, figures: Callable[[Agreement], Report], ids: Collection[int] | None = None
) -> Report:
    everything, fair = (
        each if ids is None else each.of_reviews(ids) for each in (sample.everything, sample.fair)
    )
    whole, parts = figures(Agreement(fair)), sample.divide(fair, lambda review: review.assisted)

    starts = {} if sample.study.scheme.unit == "sentence" else parts

    def apart(part: Comparison | None) -> Report | None:
        return None if part is None else whole if len(part) == len(fair) else figures(Agreement(part))

    return {
        **whole,
        **{name: apart(starts.get(assisted)) for name, assisted in STARTS.items()},
        "imported_reviews": len(parts.get(None, ())),
        "model_chosen_reviews": len(everything) - len(fair),  # left out of every figure here
        "coders_per_review": np.unique(fair.codings).tolist(),
        "codebook_version": sample.study.scheme_version.number,
        "resamples": RESAMPLES,
        "seed": SEED,
    }


def _summary(agreement: Agreement) -> Report:
    summary = agreement.summary()
    for name, labels in agreement.questions.items():
        summary["questions"][name]["most_confused"] = _most_confused(labels)
    return summary


def _most_confused(labels: LabelAgreement) -> Report | None:
    values = labels.scale.question.values
    counts = np.tril(Confusion(labels.scale, labels.ratings).counts(ordered=False), -1)[: len(values)]
    if not counts.any():
        return None
    row, column = divmod(int(counts.argmax()), counts.shape[1])
    return {"labels": [values[column], values[row]], "times": int(counts.max())}
