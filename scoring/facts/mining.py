"""In a worker: mining a study's development reviews, and storing what is found."""

from collections import Counter

import msgspec
from django.db import transaction
from django.utils import timezone

from annotation.chunks import chunks
from annotation.counting import counted
from annotation.jobs.running import report
from annotation.models import Job, Study
from scoring import corpus
from scoring.facts import rows
from scoring.facts.actions import forget, locked
from scoring.indirect.factnet import Drug
from scoring.indirect.measuring import Examiner
from scoring.indirect.mining import Mined
from scoring.indirect.opinions import Opinion, opinions
from scoring.indirect.proposing import proposals
from scoring.indirect.results import Results
from scoring.models.facts import AmbiguousConcept, Base, DrugFact, FactMining, FactPattern
from scoring.proposals.mining import sample
from scoring.proposals.storing import store_proposals
from scoring.refining.versions import draft_of, in_force
from scoring.rules import lexicon

MOST_REVIEWS = 50_000  # so that time and memory stay bounded
REPORTED_EVERY = 500


def mine_study(job: Job, study: Study) -> None:
    # Not the draft's: a proposal must still be there, as accepted, once its edits are in the draft.
    scorer, reviews = in_force(study).scorer, sample(study.reviews.all(), MOST_REVIEWS)
    job.done, job.total = 0, reviews.count()
    found: list[Opinion] = []
    for some in chunks(corpus.parsed(reviews, "suggestion__clauses"), REPORTED_EVERY):
        found += [opinion for review in some for opinion in opinions(review, scorer)]
        job.done += len(some)
        report(job)
    question = study.scheme.answered_by("polarity")
    coded = corpus.gold_reviews(study)
    gold = [each for review in coded for each in opinions(review, scorer, question.name)] if question else []
    known = {row.name: Drug(row.generic, tuple(row.classes), row.labelled) for row in study.drugs.all()}
    drugs = {each.drug: known.get(each.drug, Drug(each.drug.lower())) for each in found + gold}
    mined = Mined(found, gold, drugs, rows.label_facts(study, {drug.generic for drug in drugs.values()}))
    _store(job, study, mined, Examiner(mined).results(*_priors(study)))


def _priors(study: Study) -> tuple[str, dict[str, float]]:
    """For the lexicon baselines. The paper uses SentiWordNet."""
    loaded = {each.name: each.priors for each in draft_of(study).recipe.lists}
    return (
        ("SentiWordNet", loaded["SentiWordNet"]) if "SentiWordNet" in loaded else ("VADER", lexicon.vader())
    )


def _store(job: Job, study: Study, mined: Mined, results: Results) -> None:
    proposed = proposals(mined, FactMining.objects.get(study=study).combination)
    facts = list(rows.fact_rows(study, Base.REVIEWS, mined.opinionkb.facts))
    patterns = [
        *rows.pattern_rows(study, Base.LABELS, mined.factnet),
        *rows.pattern_rows(study, Base.REVIEWS, mined.opinionkb),
    ]
    reviews, listed = counted(job.done, "development review"), counted(len(mined.factnet.facts), "fact")
    with transaction.atomic():
        mining = locked(study)
        forget(study)
        DrugFact.objects.bulk_create(facts, batch_size=2000)
        FactPattern.objects.bulk_create(patterns, batch_size=2000)
        AmbiguousConcept.objects.bulk_create(rows.concept_rows(study, mined))
        mining.mined_at, mining.reviews = timezone.now(), job.done
        mining.corpus = Counter(labelled.basis for labelled in mined.corpus)
        mining.results = msgspec.to_builtins(results)
        mining.save()
        store_proposals(
            study, "facts", proposed, about=f"Drug facts were mined from {reviews}, and {listed} on labels."
        )
        report(job)
