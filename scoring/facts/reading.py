"""In a worker: looking the study's drugs up in the loaded files."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator
from hashlib import sha256

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from annotation.chunks import chunks
from annotation.jobs.running import report
from annotation.models import Job, Study
from scoring.facts.actions import locked
from scoring.facts.rows import fact_rows
from scoring.indirect.factnet import Drug, Formulary
from scoring.indirect.listing import Listing
from scoring.models.facts import Base, DrugFact, StudyDrug

DRUGS_AT_ONCE = 20


def read_labels(job: Job, study: Study) -> None:
    """Only drugs that are new, or were read from other files, so a job that was cut short carries on."""
    files = list(study.drug_files.order_by("pk").values_list("pk", flat=True))
    read_from = sha256(repr(files).encode()).hexdigest()
    names = set(study.reviews.exclude(drug="").values_list("drug", flat=True).distinct())
    if unread := names - set(study.drugs.filter(read_from=read_from).values_list("name", flat=True)):
        formulary = Formulary(_listings(study, files))
        spellings: dict[Drug, list[str]] = defaultdict(list)
        for name in sorted(unread):
            spellings[formulary.drug(name)].append(name)
        job.done, job.total = 0, len(spellings)
        for drugs in chunks(spellings, DRUGS_AT_ONCE):
            facts = [fact for drug in drugs for fact in formulary.facts(drug)]
            rows = [
                StudyDrug(study=study, name=name, read_from=read_from, **drug._asdict())
                for drug in drugs
                for name in spellings[drug]
            ]
            with transaction.atomic():
                locked(study)
                for some in chunks(rows):
                    study.drugs.filter(name__in=[row.name for row in some]).delete()
                StudyDrug.objects.bulk_create(rows)
                _label_facts(study).filter(drug__in=[drug.generic for drug in drugs]).delete()
                DrugFact.objects.bulk_create(fact_rows(study, Base.LABELS, facts), batch_size=2000)
                job.done += len(drugs)
                report(job)
    with transaction.atomic():
        locked(study)
        study.drugs.exclude(name__in=study.reviews.values("drug")).delete()
        _label_facts(study).exclude(drug__in=study.drugs.values("generic")).delete()


def _label_facts(study: Study) -> QuerySet[DrugFact]:
    return DrugFact.objects.filter(study=study, base=Base.LABELS)


def _listings(study: Study, files: Collection[int]) -> Iterator[tuple[str, Listing]]:
    """One file in memory at a time."""
    for pk in files:
        for name, packed in study.drug_files.filter(pk=pk).values_list("name", "listings"):
            for listing in msgspec.msgpack.decode(zlib.decompress(packed), type=list[Listing]):
                yield name, listing
