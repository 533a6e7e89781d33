from annotation.gold import deciding
from annotation.gold.settling import work_on
from annotation.gold.study_settings import Settings, change_settings
from annotation.models import Review, Split
from tests.making import MIXED, add_review, clauses_of, code

READING = clauses_of(MIXED, "effectiveness positive", "side_effects negative")
OTHER_READING = clauses_of(MIXED, "effectiveness positive", "side_effects neutral")
THIRD_READING = clauses_of(MIXED, "effectiveness positive", "side_effects positive")
UNSPLIT = clauses_of(MIXED.replace("|", ""), "side_effects negative")


def coded(manager, readings, marked=MIXED, split=Split.DEVELOPMENT, **fields):
    """A new review with each coder's reading, from {coder: clauses}."""
    fields.setdefault("source_id", str(Review.objects.count()))
    review = add_review(manager, marked, **fields)
    Review.objects.filter(pk=review.pk).update(split=split)
    for coder, clauses in readings.items():
        code(coder, review, clauses)
    return review


def configure(manager, withdraw_gold=False, **changes):
    current = {name: getattr(manager.study, name) for name in Settings.__dataclass_fields__}
    study = manager.study
    change_settings(manager, Settings(**current | changes), withdraw_gold=withdraw_gold)
    study.refresh_from_db()  # the whole cast shares this one


def standing(review):
    review.refresh_from_db()
    return deciding.standing(review, work_on([review.pk])[review.pk])


def decide(adjudicator, review, clauses, **options):
    gold = deciding.decide(adjudicator, review.pk, clauses, **{"seen": standing(review)} | options)
    review.refresh_from_db()
    return gold


def bare(clauses):
    return [{key: value for key, value in clause.items() if key != "meta"} for clause in clauses]
