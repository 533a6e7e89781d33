"""An adjudicator's changes to gold: deciding a review, and reopening it."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.crypto import salted_hmac

from annotation.clauses import Clause, Span, answers, span
from annotation.coding.blindness import expose
from annotation.coding.checking import checked_clauses
from annotation.errors import Conflict, Forbidden, Refusal
from annotation.gold import examples, queue
from annotation.gold.settling import Work, lock, settle, work_on
from annotation.models import Dispute, Gold, Member, Reopening, Review, Role, Stage

LONGEST_REASON = 2000


def standing(review: Review, work: Work) -> str:
    """A token that changes with any new coding, decision or reopening. It gives away no coder."""
    newest = review.decisions.order_by("pk").values_list("pk", flat=True).last()
    return salted_hmac("standing", f"{review.pk} {work.sources} {newest} {review.gold_id}").hexdigest()


def is_open(review: Review) -> bool:
    return review.stage == Stage.DISPUTED or review.gold_stale


def require_impartial(member: Member, review: Review) -> None:
    member.require(Role.ADJUDICATOR)
    if not member.study.reviews.filter(queue.impartial(member, "pk"), pk=review.pk).exists():
        raise Forbidden(
            "You coded this review, so someone else must adjudicate it. "
            "A manager can make this a consensus study, under Settings."
        )


def show_work(member: Member, review: Review) -> Work:
    """The review's codings, for someone who is about to see them."""
    require_impartial(member, review)
    if review.stage not in (Stage.DISPUTED, Stage.GOLD):
        raise Refusal("This review does not have all its codings yet, so they cannot be shown.")
    expose(member, [review.text_key])
    return work_on([review.pk])[review.pk]


def background(review: Review) -> tuple[Dispute | None, Gold | None]:
    """Its entry in the queue, and the decision that a new one would replace."""
    dispute = Dispute.objects.select_related("reopening__gold", "reopening__by").filter(review=review).first()
    return dispute, dispute.reopening.gold if dispute and dispute.reopening else review.gold


@transaction.atomic
def decide(
    actor: Member,
    review_id: int,
    clauses: object,
    *,
    seen: str,
    reason: str = "",
    example_spans: Sequence[Span] = (),
) -> Gold:
    """Makes these clauses the review's gold, if its `standing` is still the one `seen`."""
    review = _locked(actor, review_id)
    require_impartial(actor, review)
    work = work_on([review.pk])[review.pk]
    gold = Gold(
        review=review,
        clauses=checked_clauses(review, actor.study.scheme, clauses),
        method=Gold.Method.ADJUDICATED,
        sources=work.sources,
        decided_by=actor,
        reason=_checked_reason(reason),
        scheme_version=actor.study.scheme_version,
    )
    previous = review.decisions.order_by("pk").last()
    if previous and not gold.reason and _labels(previous) == _labels(gold):
        gold.reason = previous.reason  # a decision that is confirmed keeps its reason
    if seen != standing(review, work):
        if review.gold and _repeats(gold, review.gold):
            return review.gold
        raise Conflict(_what_changed(review))
    if not is_open(review):
        raise Conflict("This review is not awaiting adjudication. If it is gold, reopen it first.")

    settle([review], [gold])
    actor.log("decided a review", review=review.pk, decision=gold.pk)
    for start, end in example_spans:
        examples.add(actor, review.pk, start, end)
    return gold


@transaction.atomic
def reopen(actor: Member, review_id: int, reason: str = "", *, gold_id: int | None = None) -> Reopening:
    """Sends a gold review back to adjudication, where no policy can settle it. Its decisions are kept.

    `gold_id` is the decision that the actor saw. If a scorer has questioned the review, the reason is kept
    from adjudicators, since it may give the scorer's answer away.
    """
    review = _locked(actor, review_id)
    if review.gold is None:
        raise Conflict("This review is not gold, so there is nothing to reopen.")
    if gold_id not in (None, review.gold_id):
        raise Conflict("This review has been decided again since you looked. Look at the new decision first.")
    reopening = Reopening.objects.create(
        gold=review.gold, by=actor, reason=_checked_reason(reason), after_scorer=review.questioned
    )
    Dispute.objects.create(review=review, study=actor.study, reopening=reopening)
    settle([review])
    actor.log("reopened a review", review=review.pk, decision=reopening.gold_id)
    return reopening


def _locked(actor: Member, review_id: int) -> Review:
    actor.require(Role.ADJUDICATOR)
    for review in lock([review_id]):
        if review.study_id == actor.study_id:
            return review
    raise Refusal("There is no such review in this study.")


def _checked_reason(reason: str) -> str:
    if len(reason) > LONGEST_REASON or "\0" in reason:
        raise Refusal(f"A reason must be plain text of up to {LONGEST_REASON:,} characters.")
    return reason.strip()


def _repeats(new: Gold, old: Gold) -> bool:
    """A decision may be sent again when its acknowledgement was lost."""

    def content(gold: Gold) -> object:
        notes = [clause.get("meta", {}).get("note") for clause in gold.clauses]
        return gold.decided_by_id, gold.sources, gold.reason, _labels(gold), notes

    return content(new) == content(old)


def _labels(gold: Gold) -> list[tuple[Span, Clause]]:
    return [(span(clause), answers(clause)) for clause in gold.clauses]


def _what_changed(review: Review) -> str:
    if review.gold is None or review.gold_stale:
        return "This review's codings or its decision changed while you had it open."
    if review.gold.decided_by:
        return f"{review.gold.decided_by.name} decided this review while you had it open."
    return "This review became gold by the study's policy while you had it open."
