"""Everything that is mined from the loaded files and a study's reviews."""

from collections.abc import Iterable, Mapping, Sequence

from scoring.indirect.ambiguity import ambiguous
from scoring.indirect.combinations import combine
from scoring.indirect.contexts import GOLD_WEIGHT, Case, Contexts, cases
from scoring.indirect.corpus import distant_labels, opinion_facts
from scoring.indirect.effects import Effect
from scoring.indirect.factnet import Drug
from scoring.indirect.knowledge import Fact, KnowledgeBase
from scoring.indirect.opinions import Opinion


class Mined:
    def __init__(
        self,
        opinions: Sequence[Opinion],
        gold: Iterable[Opinion],
        drugs: Mapping[str, Drug],
        label_facts: Iterable[Fact],
    ) -> None:
        """Only the contexts learn from `gold`. `drugs` has every name that an opinion gives."""
        self.opinions, self.drugs = opinions, drugs
        self.gold = [opinion for opinion in gold if opinion.gold]
        self.factnet = KnowledgeBase(label_facts)
        self.corpus = distant_labels(opinions, drugs, self.factnet)
        self.opinionkb = KnowledgeBase(opinion_facts(self.corpus, drugs))
        self.ambiguous = ambiguous(self.factnet.facts, self.opinionkb.facts, self.corpus)
        self.distant_cases = self._distant_cases()
        self.gold_cases = list(
            cases(((each, each.gold) for each in self.gold), self.ambiguous, drugs, GOLD_WEIGHT)
        )
        self.contexts = Contexts(self.distant_cases + self.gold_cases)
        # A review with gold is cut into clauses twice, and gold is the better witness.
        coded = {case.opinion.place[0] for case in self.gold_cases}
        uncoded = [case for case in self.distant_cases if case.opinion.place[0] not in coded]
        self.cases = self.gold_cases + uncoded
        self.situations = self.contexts.situations(self.cases)

    def sign(self, combination: str, opinion: Opinion, effect: Effect) -> int:
        """The concept's polarity by both knowledge bases."""
        drug = self.drugs[opinion.drug].generic
        return combine(combination, self.factnet.sign(drug, effect), self.opinionkb.sign(drug, effect))

    def _distant_cases(self) -> list[Case]:
        """That a label lists weight loss as a side effect is what is in doubt, so it labels nothing here."""
        uses = KnowledgeBase(
            fact for fact in self.factnet.facts if fact.sign > 0 or fact.concept not in self.ambiguous
        )
        corpus = distant_labels(self.opinions, self.drugs, uses)
        return list(cases(((opinion, sign) for opinion, sign, _ in corpus), self.ambiguous, self.drugs))
