"""Between what is mined and the tables that hold it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import msgspec

from annotation.models import Study
from scoring.indirect.knowledge import FACT, Fact, KnowledgeBase
from scoring.indirect.mining import Mined
from scoring.indirect.words import Entity
from scoring.models.facts import AmbiguousConcept, Base, DrugFact, FactPattern


def fact_rows(study: Study, base: Base, facts: Iterable[Fact]) -> Iterator[DrugFact]:
    for fact in facts:
        fields = msgspec.structs.asdict(fact) | dict(
            zip(("entity", "type", "group"), fact.entity, strict=True)
        )
        yield DrugFact(study_id=study.pk, base=base, **fields)


def label_facts(study: Study, generics: Collection[str]) -> Iterator[Fact]:
    rows = DrugFact.objects.filter(study=study, base=Base.LABELS).order_by("pk")
    for drug, verb, change, sign, *entity in rows.values_list(
        "drug", "verb", "change", "sign", "entity", "type", "group"
    ):
        if drug in generics:
            yield Fact(drug, verb, change, Entity(*entity), sign)


def pattern_rows(study: Study, base: Base, knowledge: KnowledgeBase) -> Iterator[FactPattern]:
    for pattern, sign in knowledge.signs.items():
        if pattern.level != FACT:
            votes = knowledge.votes[pattern]
            yield FactPattern(
                study_id=study.pk,
                base=base,
                level=pattern.level,
                verb=pattern.verb,
                change=pattern.change,
                affected=pattern.affected,
                sign=sign,
                support=votes[sign],
                against=votes[-sign],
            )


def concept_rows(study: Study, mined: Mined) -> Iterator[AmbiguousConcept]:
    counts = Counter((case.concept, case.sign) for case in mined.cases)
    for concept, ways in mined.ambiguous.items():
        yield AmbiguousConcept(
            study_id=study.pk,
            change=concept[0],
            entity=concept[1],
            found_by=ways,
            positive=counts[concept, 1],
            negative=counts[concept, -1],
            situations=[each._asdict() | {"sign": each.sign} for each in mined.situations.get(concept, ())],
        )
