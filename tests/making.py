"""Short ways to make members, reviews and codings. In a review's text, `|` marks where a clause starts."""

from django.contrib.auth.models import User

from annotation.batches.queueing import queue
from annotation.clauses import cut
from annotation.coding import suggestions
from annotation.coding.recording import record
from annotation.models import Batch, Coding, Review, Role, Suggestion

MIXED = "It works |but I wake up groggy."


def add_member(study, name, role=Role.CODER):
    return study.members.create(user=User.objects.create_user(name), name=name, role=role)


def clauses_of(marked, *labels):
    """Labels are "aspect polarity", one for each clause; by default, "overall neutral"."""
    pieces = marked.split("|")
    spans = cut("".join(pieces), [len("".join(pieces[:index])) for index in range(len(pieces))])
    pairs = [label.split() for label in labels or ["overall neutral"] * len(spans)]
    return [
        {"start": start, "end": end, "aspect": aspect, "polarity": polarity}
        for (start, end), (aspect, polarity) in zip(spans, pairs, strict=True)
    ]


def add_reviews(manager, marked_texts, *, batch=None, **fields):
    """Reviews that are queued and ready to code, all assisted unless the batch says otherwise."""
    study = manager.study
    reviews = Review.objects.bulk_create(
        Review(study=study, text=marked.replace("|", ""), **{"drug": "Somnex"} | fields).identify()
        for marked in marked_texts
    )
    suggestions.store(
        [
            Suggestion(
                review=review,
                clauses=[
                    {key: clause[key] for key in ("start", "end", "aspect")} for clause in clauses_of(marked)
                ],
                sentences=cut(review.text, []),
            )
            for review, marked in zip(reviews, marked_texts, strict=True)
        ]
    )
    batch = batch or Batch(name="Batch", coders=study.coders_per_review, unassisted_percent=0)
    queue(manager, batch, [review.pk for review in reviews])
    return list(batch.reviews.order_by("pk"))


def add_review(manager, marked=MIXED, **fields):
    return add_reviews(manager, [marked], **fields)[0]


def code(coder, review, clauses):
    coding = Coding(review=review, coder=coder, clauses=clauses, scheme_version=coder.study.scheme_version)
    record([coding])
    review.refresh_from_db()
    return coding
