"""What must hold in a study, whatever has been done to it and in whatever order."""

from django.db import transaction
from django.db.models import Q

from annotation.clauses import tidy
from annotation.gold.policies import AUTOMATIC
from annotation.gold.settling import lock, settle
from annotation.models import Assignment, Coding, Exposure, Gold, Mark, Reopening, Stage

State, Purpose = Assignment.State, Assignment.Purpose
SEATED = [State.CLAIMED, State.RESERVED]


def history(study):
    """Every row that is append-only."""
    rows = [
        *Coding.objects.filter(review__study=study).values_list("pk", "review", "coder", "clauses"),
        *Gold.objects.filter(review__study=study).values_list("pk", "review", "method", "clauses"),
        *Reopening.objects.filter(gold__review__study=study).values_list("pk", "gold"),
        *study.scheme_versions.values_list("pk", "definition"),
    ]
    return set(map(repr, rows))


def settling_again_changes_nothing(study):
    def standing():
        fields = ["stage", "open_seats", "gold", "gold_stale", "completed_at"]
        reviews = study.reviews.values_list(*fields, "dispute__topics", "dispute__with_further_coder")
        return list(reviews.order_by("pk")), Assignment.objects.count()

    before = standing()
    with transaction.atomic():
        settle(lock(list(study.reviews.values_list("pk", flat=True))))
    assert standing() == before


def each_review_is_consistent(study):
    reviews = study.reviews.select_related("gold", "dispute").prefetch_related(
        "assignments__coder", "decisions"
    )
    for review in reviews:
        work = [each for each in review.assignments.all() if each.purpose == Purpose.WORK]
        counted = [each for each in work if each.independent_id]
        assert (review.stage == Stage.GOLD) == (review.gold is not None)
        assert (review.stage == Stage.DISPUTED) == hasattr(review, "dispute")
        assert (review.stage == Stage.POOL) == (review.batch_id is None)
        assert len({each.coder.name for each in counted}) == len(counted)  # imported, or in person
        _seats_add_up(review, work, counted)
        if review.gold:
            _gold_is_sound(study, review, counted)


def _seats_add_up(review, work, counted):
    wanted = review.coders_needed - len(counted) if review.stage == Stage.CODING else 0
    wanted += review.stage == Stage.DISPUTED and review.dispute.with_further_coder
    claimed, kept = (sum(each.state == state for each in work) for state in SEATED)
    # A claim is on someone's screen, so it outlasts its seat. Nothing else does.
    assert review.open_seats + kept == max(wanted - claimed, 0)
    assert wanted > 0 or review.stage != Stage.CODING


def _gold_is_sound(study, review, counted):
    gold, latest = review.gold, sorted(each.latest_id for each in counted)
    assert gold.pk == max(decision.pk for decision in review.decisions.all())
    assert study.scheme.checked(tidy(review.text, gold.clauses), earlier=True) == gold.clauses
    assert all(clause["meta"]["codings"] == gold.sources for clause in gold.clauses)
    if gold.decided_by_id is None:
        assert gold.method in AUTOMATIC[study.policy]
        assert gold.sources == latest
        assert len(latest) >= review.coders_needed
    assert review.gold_stale == (gold.method == Gold.Method.ADJUDICATED and gold.sources != latest)


def there_was_room_for(claim):
    review = claim.review
    if claim.purpose != Purpose.WORK:
        assert review.stage == Stage.GOLD
        return
    seated = review.assignments.filter(
        Q(state__in=SEATED) | Q(independent__isnull=False), purpose=Purpose.WORK
    )
    assert review.stage in (Stage.CODING, Stage.DISPUTED)
    assert seated.count() <= review.coders_needed + (review.stage == Stage.DISPUTED)


def nobody_holds_what_they_should_not(study):
    seen = set(Exposure.objects.values_list("member", "text_key"))
    for held in Assignment.objects.filter(state__in=SEATED).select_related("coder", "review"):
        assert held.coder.active
        assert held.expires_at
        trained_on_before = held.purpose == Purpose.TRAINING and held.latest_id
        assert trained_on_before or (held.coder_id, held.review.text_key) not in seen
    assert not Assignment.objects.exclude(state__in=SEATED).exclude(expires_at=None).exists()


def practice_never_counts(study):
    practice = Assignment.objects.exclude(purpose=Purpose.WORK)
    assert not practice.counted().exists()
    assert not Mark.objects.filter(assignment__purpose=Purpose.WORK).exists()
    theirs = Q(pk=0)
    for review, coder in practice.values_list("review", "coder"):
        theirs |= Q(review=review, coder=coder)
    sources = {pk for each in Gold.objects.values_list("sources", flat=True) for pk in each}
    assert not Coding.objects.filter(theirs, pk__in=sources).exists()


def nothing_is_stranded(study, coders):
    """For when these coders have each been told that there is nothing left for them."""
    for review in study.reviews.filter(Q(stage=Stage.CODING) | Q(dispute__with_further_coder=True)):
        for coder in coders:
            had = review.assignments.filter(coder=coder).exclude(state=State.RELEASED, purpose=Purpose.WORK)
            assert had.exists() or coder.exposures.filter(text_key=review.text_key).exists()


ALWAYS = [
    each_review_is_consistent,
    nobody_holds_what_they_should_not,
    practice_never_counts,
    settling_again_changes_nothing,
]
