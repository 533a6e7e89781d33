"""Making a release."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

import msgspec
from django.db import IntegrityError, transaction
from django.utils.crypto import salted_hmac

from annotation.chunks import chunks
from annotation.coding.turns import take_turn
from annotation.errors import Conflict, Refusal
from annotation.exports.snapshots import Snapshot, What
from annotation.files.clause_rows import Line
from annotation.models import Assignment, Member, Release, ReleaseFile, Role, Study
from annotation.releases import files
from annotation.releases.card import write_card
from annotation.releases.options import Included, Options
from annotation.releases.sampling import balanced_sample

PROVENANCE = ("decision", "codings", "agreeing", "after_scorer")


class HalfAdjudicated(Refusal):
    """Gold so far is the easy gold, so releasing it takes a reason."""


def make_release(
    actor: Member, name: str, options: Options, *, description: str = "", override: str = ""
) -> Release:
    """`override` is the reason for releasing while coded reviews still await adjudication."""
    actor.require(Role.MANAGER)
    study = actor.study
    taken = Refusal(f"There is already a release called “{name}”, and releases never change. Use a new name.")
    if study.releases.filter(name__iexact=name).exists():
        raise taken
    erased = study.erasures.count()
    scope = options.scope(study)
    included, awaiting = scope.included, scope.awaiting
    if not included:
        raise Refusal("No gold matches these options.")
    if awaiting and not override.strip():
        raise HalfAdjudicated(
            f"Coded reviews in this release's scope still await adjudication: {awaiting:,}. "
            "Without them, it would lean toward reviews that were easy to agree on."
        )

    frozen = _freeze(study, included, options)
    lines = {file.name: files.frozen_lines(file) for file in frozen}
    release = Release(
        study=study,
        name=name,
        description=description,
        options=msgspec.to_builtins(options),
        card=write_card(study, options, scope, lines[files.GOLD], lines.get(files.SAMPLE), override),
        checksum=files.checksum(frozen),
        scheme_version=study.scheme_version,
        made_by=actor,
    )
    try:
        with transaction.atomic():
            take_turn(actor)  # as an erasure does
            if study.erasures.count() != erased:
                raise Conflict("A review was erased meanwhile. Make the release again.")
            release.save()
            for file in frozen:
                file.release = release
            ReleaseFile.objects.bulk_create(frozen)
            actor.log("made a release", release=release.name, reviews=len(included), awaiting=awaiting)
    except IntegrityError:
        raise taken from None
    return release


def _freeze(study: Study, included: list[Included], options: Options) -> list[ReleaseFile]:
    def gold() -> Iterator[Line]:
        snapshot = Snapshot(study, What.GOLD, [row.gold for row in included])
        return (_to_share(study, line, options) for line in snapshot.lines())

    frozen = [files.freeze(files.GOLD, gold()), files.freeze(files.SCHEME, [study.scheme.to_json()])]
    if options.balance:
        question = study.scheme.question(options.balance)
        drawn = balanced_sample(files.frozen_lines(frozen[0]), question, options.per_label, options.seed)
        sample = (
            line | {"clauses": clauses}
            for line in gold()
            if (clauses := [each for each in line["clauses"] if (line["review_key"], each["start"]) in drawn])
        )
        frozen.append(files.freeze(files.SAMPLE, sample))
    if options.raw_labels:
        frozen.append(
            files.freeze(files.CODINGS, (_to_share(study, line, options) for line in _raw(study, included)))
        )
    return frozen


def _raw(study: Study, included: list[Included]) -> Iterator[Line]:
    """The codings that agreement is measured on, in an order that says nothing of who the coders are."""
    for chunk in chunks(row.review for row in included):
        work = Assignment.objects.counted().filter(review__in=chunk)
        rows = work.values_list("review", "coder__name", "independent")
        ordered = sorted((review, _pseudonym(study.pk, name), coding) for review, name, coding in rows)
        for line in Snapshot(study, What.CODINGS, [coding for _, _, coding in ordered]).lines():
            yield line | {"coder": _pseudonym(study.pk, line["coder"])}


@lru_cache(maxsize=1024)
def _pseudonym(study_id: int, name: str) -> str:
    """The same in every release of a study, and no use for guessing the name."""
    return "coder-" + salted_hmac("pseudonym", f"{study_id} {name}", algorithm="sha256").hexdigest()[:8]


def _to_share(study: Study, line: Line, options: Options) -> Line:
    """Other columns may say who the patient is, and a note in a clause's meta may quote the text."""
    del line["extra"]
    for clause in line["clauses"]:
        meta = clause.pop("meta", {})
        if line["coder"] == "gold":
            clause["meta"] = {key: meta[key] for key in PROVENANCE if key in meta}
            if name := meta.get("decided_by"):
                clause["meta"]["decided_by"] = _pseudonym(study.pk, name)
    if not options.text:
        line["text_sha256"] = hashlib.sha256(line.pop("text").encode()).hexdigest()
    return line
