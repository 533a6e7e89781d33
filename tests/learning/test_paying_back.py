import pytest
from django.urls import reverse

from annotation.clauses import cut, span
from annotation.coding.claims import claim
from annotation.erasure.actions import erase
from annotation.errors import Forbidden, Refusal
from annotation.jobs.running import run_pending
from annotation.models import Batch, Review, Split, Stage, Suggestion
from scoring import corpus
from scoring.evaluation.measures import Marks
from scoring.learners.uncertainty import uncertainty
from scoring.learners.validation import contest
from scoring.learning import actions, curves, doubts, storing
from scoring.learning.batches import Choice, ask_for_batch, free_reviews
from scoring.learning.choosing import disagreement
from scoring.models.learning import Dismissal
from scoring.preparation import prepare_reviews


def unlike_the_rules(review, clauses):
    """These coders keep sentences whole, and call nearly everything cost."""
    return [
        {"start": start, "end": end, "aspect": "cost" if start else "dosage", "polarity": "neutral"}
        for start, end in cut(review.text, [start for start, _ in review.suggestion.sentences])
    ]


def suggested(study):
    return dict(Suggestion.objects.filter(review__study=study).values_list("pk", "clauses"))


def aspects(codings):
    return {clause["aspect"] for clauses in codings for clause in clauses}


def test_models_that_beat_the_rules_suggest_for_reviews_not_yet_shown(
    make_gold, trained, manager, study, cai
):
    make_gold(change=unlike_the_rules)
    tagger, splitter = trained(), trained("boundaries")
    by_rules, shown = suggested(study), {held.review_id for held in claim(cai)}
    waiting = set(study.reviews.filter(stage=Stage.CODING).values_list("pk", flat=True)) - shown
    actions.suggest_from(manager, tagger.pk, splitter.pk)
    run_pending(study)
    by_models = suggested(study)
    assert shown and all(by_models[pk] == by_rules[pk] for pk in by_rules.keys() - waiting)
    assert aspects(by_models[pk] for pk in waiting) == {"cost", "dosage"}
    assert sum(len(by_models[pk]) - len(by_rules[pk]) for pk in waiting) < 0
    assert {key for pk in waiting for clause in by_models[pk] for key in clause} == {"start", "end", "aspect"}

    later = Review(study=study, text="I slept well. The mornings were foggy.").identify()
    later.save()
    prepare_reviews([later])
    run_pending(study)
    assert aspects([suggested(study)[later.pk]]) <= {"cost", "dosage"}

    erase(manager, tagger.review_ids[0])
    run_pending(study)
    assert all(suggested(study)[pk] == by_rules[pk] for pk in waiting)


def test_a_model_that_loses_to_the_rules_may_not_suggest(make_gold, trained, manager):
    make_gold()
    model = trained("mondal-nb")
    assert model.own_figure < model.rules_figure
    with pytest.raises(Refusal, match="has not beaten the rules"):
        actions.suggest_from(manager, model.pk, None)


def test_a_lead_that_may_be_chance_does_not_beat_the_rules(make_gold, trained, manager):
    def as_suggested(review, clauses):
        return [clause | {"polarity": "neutral"} for clause in review.suggestion.clauses]

    make_gold(change=as_suggested)
    model = trained("svm1")
    assert (model.rules_figure, model.p_value < 0.05, model.beats_the_rules) == (1, True, False)

    def marks(right_in_first):
        return Marks.of("ab", [(n, "a", "a" if n or right_in_first else "b") for n in range(20)])

    model.own_figure, model.rules_figure, model.p_value = contest(marks(True), marks(False), 20, "accuracy")
    model.save()
    assert (model.own_figure, model.rules_figure) == (1, 0.95)
    with pytest.raises(Refusal, match="has not beaten the rules"):
        actions.suggest_from(manager, model.pk, None)


def test_a_splitter_is_not_measured_on_batches_that_a_model_chose(make_gold, trained, study):
    make_gold(change=unlike_the_rules)
    study.batches.update(method=Batch.Method.MODEL)
    splitter = trained("boundaries")
    assert (splitter.figures, splitter.beats_the_rules) == ([], False)


def test_a_model_chooses_development_reviews_and_chance_chooses_test_ones(make_gold, trained, manager, study):
    make_gold()
    model = trained()
    with pytest.raises(Refusal, match="Only 0 development reviews"):
        ask_for_batch(manager, Choice("Hard", 3, 2, model.pk))
    free = list(corpus.parsed(free_reviews(study, take_back=True), "suggestion__clauses"))
    doubt = dict(
        zip(
            (each.id for each in free),
            map(uncertainty, storing.scorer_of(model).score_all(free)),
            strict=True,
        )
    )
    ask_for_batch(manager, Choice("Hard", 3, 2, model.pk, take_back=True))
    run_pending(study)
    chosen, test = study.batches.order_by("pk")[1:]
    assert (chosen.method, test.method) == (Batch.Method.MODEL, Batch.Method.RANDOM)
    assert {review.pk for review in chosen.reviews.all()} == set(sorted(doubt, key=doubt.get)[-3:])
    assert [review.split for review in test.reviews.all()] == [Split.TEST]
    assert study.reviews.filter(stage=Stage.CODING).count() == 4

    ask_for_batch(manager, Choice("Disputed", 2, 1, model.pk, "disagreement", with_test=False))
    run_pending(study)
    disputed = study.batches.latest("pk")
    assert "differ most" in disputed.details["reason"]
    assert [review.split for review in disputed.reviews.all()] == [Split.DEVELOPMENT] * 2


def test_disagreement_counts_the_questions_that_both_answer():
    first = [{"aspect": "cost", "topics": ["a", "b"]}, {"aspect": "cost", "topics": ["a"]}]
    assert disagreement(first, [{"topics": ["b", "a"]}, {"topics": []}]) == 0.5


@pytest.fixture
def slipped(make_gold, right):
    """All gold is negative, but for this review's first clause."""
    slipped = next(review for review in right if review.split == Split.DEVELOPMENT)

    def with_a_slip(review, clauses):
        first, *rest = (clause | {"polarity": "negative"} for clause in clauses)
        return [first | {"polarity": "positive"} if review == slipped else first, *rest]

    make_gold(change=with_a_slip)
    return slipped


def test_a_dismissed_doubt_stays_away_after_training_again_until_it_is_put_back(
    slipped, trained, manager, study, cai, client_of
):
    def listed(**query):
        rows = client.get(reverse("second_look", args=[study.pk], query=query)).context["rows"]
        return [
            row["doubt"]
            for row in rows
            if (row["doubt"].review, row["doubt"].question) == (slipped, "polarity")
        ]

    trained()
    client = client_of(manager)
    (doubt,) = listed()
    with pytest.raises(Forbidden):
        doubts.dismiss(cai, doubt.pk)
    client.post(reverse("dismiss_doubt", args=[study.pk, doubt.pk]))
    trained()
    assert not listed()
    (doubt,) = listed(dismissed=1)
    client.post(reverse("dismiss_doubt", args=[study.pk, doubt.pk]), {"undo": ""})
    assert listed() == [doubt]
    doubts.dismiss(manager, doubt.pk)
    erase(manager, slipped.pk)
    assert not Dismissal.objects.exists()


def test_a_slip_in_gold_is_listed_and_can_be_sent_back(slipped, right, trained, manager, study, client_of):
    trained()
    doubt = doubts.standing(study).get(review=slipped, question="polarity", place=0)
    assert not doubts.standing(study).filter(review__split=Split.TEST).exists()
    client = client_of(manager)
    rows = client.get(reverse("second_look", args=[study.pk])).context["rows"]
    assert span(right[slipped][0]) in [span(row["clause"]) for row in rows if row["doubt"] == doubt]
    assert manager.exposures.filter(text_key=slipped.text_key).exists()

    client.post(reverse("doubted_gold_is_wrong", args=[study.pk, doubt.pk]))
    slipped.refresh_from_db()
    assert (slipped.stage, slipped.questioned) == (Stage.DISPUTED, True)
    assert not doubts.standing(study).filter(review=slipped).exists()


@pytest.mark.parametrize(
    ("reviews", "last", "verdict"),
    [(400, 0.75, "should help"), (400, 0.71, "a little"), (400, 0.69, "flat"), (20, 0.69, "Too early")],
)
def test_the_curve_is_read_by_its_last_doubling(reviews, last, verdict):
    values = {reviews // 4: 0.5, reviews // 2: 0.7, reviews * 3 // 4: 0.9, reviews: last}
    points = [
        {"reviews": count, "value": value, "low": None, "high": None} for count, value in values.items()
    ]
    assert verdict in curves.reading(points, "accuracy")[0]
    points[-1] |= {"low": last - 0.05, "high": last + 0.05}
    assert "flat" not in curves.reading(points, "accuracy")[0]
