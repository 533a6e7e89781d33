"""Coders at work, through the same actions as the editor."""

from uuid import uuid4

from annotation.coding import actions
from annotation.coding.claims import claim
from annotation.models import Member
from tests.making import add_reviews, clauses_of


def numbered(manager, count, start=0, **options):
    texts = [f"It works |but I woke {number} times." for number in range(start, start + count)]
    return add_reviews(manager, texts, **options)


def reading(review, *labels):
    return clauses_of(review.text.replace("but", "|but"), *labels)


def fresh(member):
    """As a new request would load them."""
    return Member.objects.select_related("study").get(pk=member.pk)


def submit(assignment, *labels):
    coder = fresh(assignment.coder)
    work = actions.Submission(
        coder=coder.pk,
        scheme=coder.study.scheme_version.pk,
        revision=assignment.revision,
        seconds=10,
        clauses=reading(assignment.review, *labels),
        submission=uuid4(),
    )
    actions.submit(coder, assignment.pk, work)


def skip(assignment, reason="Not English"):
    coder = fresh(assignment.coder)
    work = actions.Skip(coder.pk, coder.study.scheme_version.pk, assignment.revision, 1, reason)
    actions.skip(coder, assignment.pk, work)


def work(coder, *labels, most=1000):
    """Codes whatever they are given, and returns those assignments."""
    done = []
    while len(done) < most and (held := claim(fresh(coder))):
        submit(held[0], *labels)
        done.append(held[0])
    return done


def ids(assignments):
    return {assignment.review_id for assignment in assignments}
