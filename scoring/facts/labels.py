"""What the loaded labels say of the study's drugs. Quick, and safe to call from a page."""

from typing import NamedTuple

from django.db.models import Q

from annotation.models import Study
from scoring.indirect.words import MORE, OPPOSITE, meaning_of
from scoring.models.facts import Base, DrugFact


class Label(NamedTuple):
    facts: dict[tuple[str, str], int]  # the sign of each change and entity
    files: list[str]

    def lists(self, effect: str) -> bool:
        """Whether the drug is known to bring it about. `effect` is a medical term's name, as in a tree."""
        entity, direction = meaning_of(effect)
        return (direction or MORE, entity.name) in self.facts

    def is_for(self, effect: str) -> bool:
        """Whether the drug is indicated against it."""
        entity, direction = meaning_of(effect)
        return self.facts.get((OPPOSITE[direction or MORE], entity.name), 0) > 0


def label_of(study: Study, drug: str) -> Label | None:
    """`drug` is a name in the drug column, or a generic name. None if no label of it is loaded."""
    named = study.drugs.filter(Q(name=drug) | Q(generic=drug), labelled=True)
    if (generic := named.values_list("generic", flat=True).first()) is None:
        return None
    rows = DrugFact.objects.filter(study=study, drug=generic, base=Base.LABELS)
    found = list(rows.values_list("change", "entity", "sign", "basis"))
    return Label(
        {(change, entity): sign for change, entity, sign, _ in found}, sorted({row[3] for row in found})
    )
