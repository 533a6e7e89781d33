"""The job that reads every review and adds up each drug's, and what an erasure does to its figures."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.dispatch import receiver

from annotation.jobs.running import report, step_of
from annotation.models import Job, Review, Study
from annotation.signals import reviews_erased
from scoring.models.patients import Digest, DrugDigest, ReviewDigest, Source
from scoring.patients.actions import JOB, latest
from scoring.patients.topics import Said
from scoring.patients.totals import Totals
from scoring.preparation import REVIEWS_PER_STEP, prepare_reviews
from scoring.refining.versions import version

if TYPE_CHECKING:
    from scoring.patients.reading import Read

READ_PER_STEP = 300
ADDED_PER_STEP = 3_000
DRUGS_PER_STEP = 100
DELETED_PER_STEP = 10_000


@step_of(JOB, "Reading what patients say")
def digest_next(job: Job) -> bool:
    assert job.study
    if (digest := job.study.digests.filter(finished=False).first()) is None:
        return _discard_some(job.study)
    unread = job.study.reviews.filter(pk__gt=digest.last_review).order_by("pk")
    if ids := list(unread.values_list("pk", flat=True)[:READ_PER_STEP]):
        if job.total is None or job.done + len(ids) > job.total:
            job.total = job.done + unread.count()
        _read_some(job, digest, ids)
    else:
        _add_up_some(digest)
    return True


def _read_some(job: Job, digest: Digest, ids: list[int]) -> None:
    from scoring.patients.reading import read  # only workers need the language engine

    reviews = Review.objects.filter(pk__in=ids).order_by("pk")
    if unparsed := list(reviews.filter(parse=None)[:REVIEWS_PER_STEP]):
        prepare_reviews(unparsed)
        return
    scorer = version(digest.study, digest.number).scorer
    stamp = f"{scorer.version}-{scorer.tagger.version}"
    found = list(read(digest.study, reviews, scorer, _answered(digest.study, ids, stamp)))
    with transaction.atomic():
        if Digest.objects.filter(pk=digest.pk, last_review=digest.last_review).update(
            last_review=ids[-1],
            unreadable=digest.unreadable + len(ids) - len(found),
            version=stamp,
        ):
            _store(digest, found)
            job.done += len(ids)
            report(job)


def _answered(study: Study, ids: list[int], stamp: str) -> dict[int, list[Said]]:
    """The scorer's answers in the figures that are being replaced, if it is still the same scorer."""
    old = latest(study)
    if old is None or old.version != stamp:
        return {}
    # By review alone, so that the database does not go through all of a digest's rows.
    rows = ReviewDigest.objects.filter(review__in=ids).values_list(
        "review", "drug__digest", "source", "clauses"
    )
    return {
        review: list(map(Said._make, clauses))
        for review, digest, source, clauses in rows
        if digest == old.pk and source == Source.SCORER
    }


def _store(digest: Digest, found: list["Read"]) -> None:
    """Of the copies of a text under one drug, the first counts, unless another has gold."""
    generics = {each.generic for each in found}
    drugs = dict(digest.drugs.filter(generic__in=generics).values_list("generic", "pk"))
    DrugDigest.objects.filter(pk__in=drugs.values()).exclude(reviews=None).update(reviews=None)
    new = DrugDigest.objects.bulk_create(
        DrugDigest(digest=digest, generic=generic) for generic in sorted(generics - drugs.keys())
    )
    drugs |= {drug.generic: drug.pk for drug in new}
    for generic, row in found:
        row.drug_id = drugs[generic]
    gold = {(row.drug_id, row.text_key): row for _, row in found if row.source != Source.SCORER}
    ReviewDigest.objects.bulk_create(
        gold.values(),
        update_conflicts=True,
        unique_fields=["drug", "text_key"],
        update_fields=["review", "source", "topics", "clauses"],
    )
    scored = (row for _, row in found if row.source == Source.SCORER)
    ReviewDigest.objects.bulk_create(scored, ignore_conflicts=True)


@transaction.atomic
def _add_up_some(digest: Digest) -> None:
    _lock(digest.study)
    waiting, added = list(digest.drugs.filter(reviews=None)[:DRUGS_PER_STEP]), 0
    if not waiting:
        Digest.objects.filter(pk=digest.pk).update(finished=True)
    while waiting and added < ADDED_PER_STEP:
        added += _add_up(waiting.pop())


def _add_up(drug: DrugDigest) -> int:
    """Returns how many reviews it has. A drug with none is deleted."""
    totals, names = defaultdict[str, Totals](Totals), Counter[str]()
    words = Counter[tuple[str, str]]()
    for source, clauses, name in drug.texts.order_by("pk").values_list("source", "clauses", "review__drug"):
        said = list(map(Said._make, clauses))
        totals[source].add_review(said)
        words.update({each for clause in said for each in clause.effects.items()})
        names[name] += 1
    spellings: dict[str, str] = {}
    for name, _ in names.most_common():
        spellings.setdefault(name.lower(), name)
    drug.totals, drug.reviews, drug.names = totals, names.total(), list(spellings.values())
    # The commonest comes last, and so stays. One person's own spelling is not shown.
    drug.words = {topic: word for (topic, word), uses in reversed(words.most_common()) if word and uses > 1}
    if names:
        drug.save()
    else:
        drug.delete()
    return names.total()


@transaction.atomic
def _discard_some(study: Study) -> bool:
    """Of the digests that a newer one has replaced. Returns whether any of them is left."""
    _lock(study)
    newest = latest(study)
    old = study.digests.filter(pk__lt=newest.pk if newest else 0)
    rows = ReviewDigest.objects.filter(drug__digest__in=old)
    if ReviewDigest.objects.filter(pk__in=rows.values("pk")[:DELETED_PER_STEP]).delete()[0]:
        return True
    DrugDigest.objects.filter(digest__in=old).only("pk").delete()
    old.delete()
    return False


def _lock(study: Study) -> None:
    """So that nothing is added up while a review is being erased."""
    list(study.digests.select_for_update().order_by("pk"))


@receiver(reviews_erased)
def drop_their_part(study: Study, review_ids: Collection[int], **_: Any) -> None:
    _lock(study)
    rows = ReviewDigest.objects.filter(review__in=review_ids)
    drugs = list(DrugDigest.objects.filter(pk__in=rows.values("drug")))
    rows.delete()
    for drug in drugs:
        _add_up(drug)
