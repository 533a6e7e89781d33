"""Loading a word list into a study's draft."""

import zlib

import msgspec
from django.db import transaction

from annotation.models import Member, Role, Study
from scoring.models.rule_sets import Thesaurus
from scoring.refining.versions import add_to_draft
from scoring.rules.edits import LONGEST_NAME, ListUse, WordList
from scoring.rules.word_lists import Listed, Synset, read_word_list


def load_word_list(actor: Member, file_name: str, data: bytes, use: ListUse = "gaps") -> Listed:
    actor.require(Role.MANAGER)
    listed = read_word_list(data)
    name = file_name[:LONGEST_NAME] if listed.kind == "two columns" else listed.kind
    packed = zlib.compress(msgspec.msgpack.encode(listed.synsets), 1)
    with transaction.atomic():
        add_to_draft(actor, [WordList(name, listed.priors, use)])
        if listed.synsets:
            Thesaurus(study=actor.study, synsets=packed).save()
    return listed


def synsets_of(study: Study) -> list[Synset]:
    """None, unless the study has loaded SentiWordNet."""
    stored = Thesaurus.objects.filter(study=study).first()
    return msgspec.msgpack.decode(zlib.decompress(stored.synsets), type=list[Synset]) if stored else []
