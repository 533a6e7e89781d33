"""What a manager can do on the Drug facts page."""

import zlib
from hashlib import sha256

import msgspec
from django.db import transaction

from annotation.errors import Refusal
from annotation.files.sources import Source
from annotation.jobs.running import enqueue
from annotation.models import Member, Role, Study
from scoring.indirect.combinations import COMBINATIONS
from scoring.models.facts import Base, DrugFact, DrugFile, FactMining, FactPattern

MOST_FILES = 500


def load_file(actor: Member, source: Source) -> DrugFile:
    from scoring.indirect.reading import read_drug_file

    actor.require(Role.MANAGER)
    study, (kind, listings) = actor.study, read_drug_file(source)
    packed = msgspec.msgpack.encode(listings)
    digest, compressed = sha256(packed).hexdigest(), zlib.compress(packed, 1)
    with transaction.atomic():
        locked(study)
        if same := study.drug_files.filter(digest=digest).values_list("name", flat=True).first():
            raise Refusal(f"It is loaded already, as “{same}”.")
        if study.drug_files.count() >= MOST_FILES:
            raise Refusal(f"A study can have {MOST_FILES} drug files. Remove one first.")
        file = study.drug_files.create(
            by=actor,
            name=source.name[-255:],
            kind=kind,
            drugs=len(listings),
            digest=digest,
            listings=compressed,
        )
        actor.log("loaded a drug file", file=file.pk, drugs=file.drugs)
        _refresh(study)
    return file


@transaction.atomic
def remove_file(actor: Member, file_id: int) -> None:
    actor.require(Role.MANAGER)
    if actor.study.drug_files.filter(pk=file_id).only("pk").delete()[0]:
        actor.log("removed a drug file", file=file_id)
        _refresh(actor.study)


@transaction.atomic
def mine(actor: Member) -> None:
    actor.require(Role.MANAGER)
    actor.log("mined drug facts")
    enqueue("facts", actor.study)


@transaction.atomic
def choose_combination(actor: Member, way: str) -> None:
    actor.require(Role.MANAGER)
    if way not in COMBINATIONS:
        raise Refusal(f"Choose one of: {', '.join(COMBINATIONS)}.")
    mining = locked(actor.study)
    if mining.combination != way:
        mining.combination = way
        mining.save(update_fields=["combination"])
        actor.log("chose how to combine drug facts", combination=way)
        if mining.mined_at:
            enqueue("facts", actor.study)


def locked(study: Study) -> FactMining:
    """Until the transaction ends, nobody else writes the study's drug facts."""
    return FactMining.objects.select_for_update().get_or_create(study=study)[0]


def forget(study: Study) -> None:
    """Deletes what was mined from reviews."""
    DrugFact.objects.filter(study=study, base=Base.REVIEWS).delete()
    FactPattern.objects.filter(study=study).delete()
    study.ambiguous_concepts.all().delete()


def _refresh(study: Study) -> None:
    """Mining reads the labels first."""
    enqueue("facts" if locked(study).mined_at else "drug_labels", study)
