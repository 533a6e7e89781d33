"""Another model's predictions, from a codings file. They are never a coder's work."""

import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

import msgspec
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from annotation.chunks import chunks
from annotation.clauses import Clause, answers
from annotation.errors import Refusal
from annotation.files import sources
from annotation.files.reviews import open_reviews
from annotation.imports.matching import match
from annotation.imports.reading import Reading, at_places, read_codings_file
from annotation.imports.schemes import Speller
from annotation.imports.spool import Spool
from annotation.models import Member, Role, Study
from scoring.evaluation import lineup
from scoring.evaluation.entrants import enter, ready, store_answers
from scoring.models.evaluation import Entrant

NAME = re.compile(r"\w[\w .+-]{0,59}")
UNMATCHED = "Left out, since no review of this study has its text and id"


class Uploaded(NamedTuple):
    entrant: Entrant
    reviews: int
    unmatched: int  # lines about no review of this study
    notes: list[str]


def receive_predictions(actor: Member, name: str, file: UploadedFile) -> Uploaded:
    with NamedTemporaryFile() as copy:
        copy.writelines(file.chunks())
        copy.flush()
        return upload_predictions(actor, name, Path(copy.name), file.name or "")


def upload_predictions(actor: Member, name: str, path: Path, file_name: str) -> Uploaded:
    """The whole file is checked before any is stored. It replaces an earlier upload of that name."""
    actor.require(Role.MANAGER)
    study, name = actor.study, " ".join(name.split())
    if not NAME.fullmatch(name):
        raise Refusal("Name the model with up to 60 letters, digits, spaces, full stops or dashes.")
    if lineup.is_reserved(name):
        raise Refusal(f"“{name}” is the name of one of this site's own scorers. Choose another.")
    table = open_reviews(sources.of_path(path)._replace(name=file_name), coded=True, gold=True)
    checker = _Checker(study, read_codings_file(file_name, table))
    codings = Spool(checker.codings())
    if not checker.first:
        raise Refusal(
            "No line of the file has the text of one of this study's reviews. Start from an export."
        )
    if not checker.questions:
        raise Refusal("The file's clauses answer none of this study's questions.")

    entrant = enter(
        study,
        name,
        kind=Entrant.Kind.UPLOADED,
        questions=[
            question.name for question in study.scheme.questions if question.name in checker.questions
        ],
        version=checker.digest.hexdigest()[:12],
        about=f"Predictions from “{file_name[:255]}”",
    )
    for chunk in chunks(codings):  # in many transactions, so that coders are not kept waiting
        store_answers(entrant, dict(chunk))
    with transaction.atomic():
        ready(entrant)
        actor.log("uploaded predictions", name=name, reviews=len(checker.first))
    notes = [at_places(note, places) for note, places in checker.skipped.items()]
    return Uploaded(entrant, len(checker.first), len(checker.skipped[UNMATCHED]), notes)


class _Checker:
    def __init__(self, study: Study, reading: Reading) -> None:
        self.study, self.reading = study, reading
        # A model may answer only some questions, as if they had been added after it ran.
        optional = tuple(msgspec.structs.replace(question, late=True) for question in study.scheme.questions)
        self.speller = Speller(msgspec.structs.replace(study.scheme, questions=optional))
        # Each review's place in the file, and a hash of its clauses.
        self.first: dict[int, tuple[str, int]] = {}
        self.questions: set[str] = set()
        self.skipped: dict[str, list[str]] = defaultdict(list)
        self.digest = sha256()

    def codings(self) -> Iterator[tuple[int, list[Clause]]]:
        keys = match(self.study, self.reading.records, lambda _: "")
        for chunk in chunks(zip(self.reading.records(), keys, strict=True)):
            ids = dict(self.study.reviews.filter(key__in=[key for _, key in chunk]).values_list("key", "pk"))
            for record, key in chunk:
                if key not in ids or not record.clauses:
                    why = f"Left out. {record.uncoded or 'No clauses'}" if key in ids else UNMATCHED
                    self.skipped[why].append(record.place)
                    continue
                try:
                    clauses = self._checked(ids[key], record.place, record.clauses)
                except Refusal as fault:
                    raise Refusal(f"{record.place}: {fault}") from None
                if clauses:
                    yield ids[key], clauses

    def _checked(self, review_id: int, place: str, given: list[Clause]) -> list[Clause] | None:
        """None for a line that repeats an earlier one."""
        clauses = [
            {key: value for key, value in clause.items() if key != "meta"}
            for clause in self.speller.checked(given)
        ]
        content = msgspec.json.encode([review_id, clauses], order="sorted")
        if review_id in self.first:
            earlier, digest = self.first[review_id]
            if digest != hash(content):
                raise Refusal(f"This review is also in {earlier.lower()}, with other answers. Keep one.")
            return None
        self.first[review_id] = place, hash(content)
        self.digest.update(content)
        self.questions.update(*map(answers, clauses))
        return clauses
