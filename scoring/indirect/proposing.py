"""Facts and settled contexts as edits to the rule set, for a manager to accept or reject."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scoring.indirect.combinations import COMBINATIONS
from scoring.indirect.contexts import FEWEST_REVIEWS
from scoring.indirect.effects import Concept, Effect
from scoring.indirect.mining import Mined
from scoring.indirect.opinions import POLARITY_OF, Opinion
from scoring.indirect.words import AIMS, DISORDER, LESS, UNSPECIFIC
from scoring.induction.proposal import Example, Proposal
from scoring.rules.edits import LONGEST_NAME, MOST_WHENS, Term, Treats

AGREEMENT = 0.8  # of a concept's clauses must get the same polarity
MISSED_SHARE = 0.3  # of a wording's clauses must be scored otherwise today
PRIOR = 0.75
SHORTEST_NAME = 4  # a drug or condition is matched inside others
PURPOSES = frozenset({"treat", "prevent"})  # "to treat my acne" reports no effect
ASPECT_WORTH = 0.1  # the tagger's other cues already get most of these clauses right
EXAMPLES = 5


class Mention(NamedTuple):
    opinion: Opinion
    effect: Effect
    sign: int  # the concept's, by the facts or the context

    @property
    def missed(self) -> bool:
        """With other effects in the clause, the scorer may have been right about this one."""
        return len(self.opinion.effects) == 1 and self.opinion.scored != self.effect.shifted(self.sign)


Ranked = tuple[float, Proposal]  # with the number of clauses that it should change


def proposals(mined: Mined, combination: str) -> list[Proposal]:
    """Those that should change most clauses come first."""
    ranked = [*_in_context(mined), *_facts(mined, combination), *_treated(mined)]
    return [proposal for _, proposal in sorted(ranked, key=lambda each: (-each[0], each[1].key))]


def _effects(mined: Mined) -> Iterator[tuple[Opinion, Effect]]:
    return ((opinion, effect) for opinion in mined.opinions for effect in opinion.effects)


def _facts(mined: Mined, combination: str) -> Iterator[Ranked]:
    """More of a disorder is left out: the scorer knows that disorders are bad."""
    found = defaultdict(list)
    for opinion, effect in _effects(mined):
        if effect.concept not in mined.ambiguous and (
            effect.entity.group != DISORDER or effect.change == LESS
        ):
            found[effect.concept].append(Mention(opinion, effect, mined.sign(combination, opinion, effect)))
    for concept, mentions in found.items():
        sign, count = Counter(mention.sign for mention in mentions).most_common(1)[0]
        unlikely = sign < 0 and AIMS.get(concept[1]) == concept[0]  # "my vision returned", among side effects
        if sign and count >= AGREEMENT * len(mentions) and not unlikely:
            agreeing = [mention for mention in mentions if mention.sign == sign]
            yield from _polar(concept, agreeing, f"Drug facts ({COMBINATIONS[combination].lower()})")


def _in_context(mined: Mined) -> Iterator[Ranked]:
    settled = {
        (concept, situation.name): situation.sign
        for concept, situations in mined.situations.items()
        for situation in situations[:MOST_WHENS]
        if situation.sign and _can_scope(situation.name)
    }
    found = defaultdict(list)
    for opinion, effect in _effects(mined):
        if sign := settled.get((effect.concept, opinion.situation)):
            found[effect.concept, sign].append(Mention(opinion, effect, sign))
    for (concept, _), mentions in found.items():
        when = _commonest(mention.opinion.situation for mention in mentions)
        yield from _polar(concept, mentions, "Drug facts (settled by context)", when)


def _polar(
    concept: Concept, mentions: Sequence[Mention], source: str, when: Sequence[str] = ()
) -> Iterator[Ranked]:
    wordings = defaultdict(list)
    for mention in mentions:
        if _is_plain(mention.effect.wording) and mention.effect.verb not in PURPOSES:
            wordings[mention.effect.wording].append(mention)
    kept, missed = [], []
    for wording, some in wordings.items():
        wrong = [mention for mention in some if mention.missed]
        if _reviews(wrong) >= FEWEST_REVIEWS and len(wrong) >= MISSED_SHARE * len(some):
            kept.append(wording)
            missed += wrong
    if not kept:
        return
    sign = mentions[0].sign
    claim = f"{' '.join(concept).capitalize()} is {POLARITY_OF[sign]}"
    note = f"{source}. {claim}."  # with no count, so that mining again gives the edit that was accepted
    yield (
        len(missed),
        Proposal(
            key=f"facts {concept} {sign} {bool(when)}",
            title=claim + (f" for {_some_of(when)}" if when else ""),
            edits=tuple(Term(wording, sign * PRIOR, when=tuple(when), note=note) for wording in sorted(kept)),
            evidence=(
                ("Seen in", f"{_reviews(mentions):,} reviews"),
                ("Scored otherwise today", f"{len(missed):,} clauses"),
            ),
            examples=_examples(missed),
            kind="Ambiguous concept" if when else "Drug fact",
        ),
    )


def _treated(mined: Mined) -> Iterator[Ranked]:
    """What a drug is for, where the aspect tagger cannot tell that from the review's condition."""
    mentions = defaultdict(list)
    for opinion, effect in _effects(mined):
        if (
            effect.entity.group == DISORDER
            and effect.entity.name not in UNSPECIFIC
            and _can_scope(opinion.drug)
        ):
            mentions[effect.entity.name, mined.drugs[opinion.drug].generic].append(
                Mention(opinion, effect, 1)
            )
    uses = {(fact.entity.name, fact.drug) for fact in mined.factnet.facts if fact.sign > 0}
    unknown: dict[str, list[Mention]] = defaultdict(list)
    for (name, drug), some in mentions.items():
        relieved = [each for each in some if each.effect.change == LESS and not each.effect.negated]
        praised = _reviews(each for each in relieved if each.opinion.section > 0)
        # A label's use may be no reason why these patients take it, and one of their complaints.
        blamed = _reviews(each for each in some if _is_complaint(each))
        if (praised >= FEWEST_REVIEWS or (name, drug) in uses) and _reviews(relieved) > blamed:
            unknown[name] += [each for each in some if name not in each.opinion.treated]
    for name, some in unknown.items():
        when = _commonest(each.opinion.drug.lower() for each in some)
        spellings = Counter(each.effect.name for each in some)
        terms = sorted(
            term for term, count in spellings.items() if count >= FEWEST_REVIEWS and _is_plain(term)
        )
        if terms and _reviews(some) >= FEWEST_REVIEWS:
            note = f"Drug facts: taken for {name}, by its label or its reviews' benefits sections."
            yield (
                len(some) * ASPECT_WORTH,
                Proposal(
                    key=f"facts treats {name}",
                    title=f"{name.capitalize()} is treated, not caused, by {_some_of(when)}",
                    edits=tuple(Treats(term, when=tuple(when), note=note) for term in terms),
                    evidence=(("Not yet known as treated in", f"{_reviews(some):,} reviews"),),
                    examples=_examples(some),
                    kind="Treated symptom",
                ),
            )


def _is_complaint(mention: Mention) -> bool:
    """It is there, and in a side effects column or a damning review."""
    opinion, effect = mention.opinion, mention.effect
    return (effect.change == LESS) == effect.negated and (opinion.section or opinion.rating) < 0


def _commonest(names: Iterable[str]) -> list[str]:
    return [name for name, _ in Counter(names).most_common(MOST_WHENS)]


def _reviews(mentions: Iterable[Mention]) -> int:
    return len({mention.opinion.place[0] for mention in mentions})


def _examples(mentions: Sequence[Mention]) -> tuple[Example, ...]:
    places = list(dict.fromkeys(each.opinion.place for each in mentions))
    return tuple(Example(*place) for place in places[:EXAMPLES])


def _is_plain(wording: str) -> bool:
    return wording.replace("_? ", "").replace(" ", "").isalnum() and len(wording) <= LONGEST_NAME


def _can_scope(name: str) -> bool:
    return SHORTEST_NAME <= len(name.lower()) <= LONGEST_NAME


def _some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
