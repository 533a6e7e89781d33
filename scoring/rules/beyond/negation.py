"""What a negation reaches, and what degree words do to words with no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.clause import Clause
from scoring.rules.phrase import CARRIED, HINT, Phrase, sign
from scoring.rules.rule import clause_rule, link_rule, word_rule


@word_rule("Scope of negation", classes=["negation", "shifter"])
def negation_scope(clause: Clause, word: int) -> int | None:
    """“Hardly” negates a whole predicate, and a list item with its own “no” is not negated twice."""
    head = clause.heads[word]
    if head == ROOT or ("shifter" in clause.phrases[word] and clause.tags[word] != "RB"):
        return None
    clause.relations[word] = "neg"
    if clause.relations[head] in ("conj_and", "conj_or", "appos", "npadvmod"):
        clause.relations[head] = "parataxis"
    return word


@link_rule("Negated facts", "neg")
def negated_facts(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“No energy” and “cannot drive” are complaints, “no cravings” is praise, “I don't smoke” is neither."""
    if head.is_any("hope", "doubt") or ("negated" in head and head.firm):  # "never had no trouble"
        return head
    if "ability" in head:
        value = -0.75
    elif head.firm:
        value = -sign(head.value) * max(0.75, abs(head.value))
    elif head.is_any("wanted", "relief"):
        value = -0.75
    elif "unwanted" in head or head.value < 0:
        value = 0.5
    else:
        value = -HINT
    return Phrase(value, head.classes - CARRIED | {"negated"})


@link_rule("Without", "prep_without", "prepc_without")
def without(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“Without” negates what follows it: “slept without nightmares”."""
    return head.scoring(-child.value) if child.firm and not head.firm else head


@clause_rule("Not before")
def not_before(clause: Clause, review: list[Clause]) -> float | None:
    """To have had no disorder before or until now is to have it now: “I never had migraines before”."""
    if clause.value <= 0 or "negated" not in clause.phrases[ROOT] or "never" not in clause.words:
        return None
    after_never = clause.words[clause.words.index("never") :]
    return None if {"before", "until", "previously", "prior", "such", "ever"}.isdisjoint(after_never) else -clause.value


@link_rule("Degree of a fact", "advmod", "amod", "npadvmod")
def degree_of_fact(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“Really” makes no opinion out of a neutral word, and a slight symptom is still a symptom."""
    if child.is_any("intensifier", "maximizer") and not head.firm and "increase" not in child:
        return head
    if child.is_any("mitigator", "minimizer") and head.firm:
        return head.scoring(sign(head.value) * max(0.5, abs(head.value) / 2))
    return None


@word_rule("Too much", classes=["excess"])
def too_much(clause: Clause, word: int) -> int | None:
    """Too much of anything is a complaint: “too strong”, “too calm”."""
    head = clause.heads[word]
    if head != word + 1:
        return None
    clause.phrases[head] = Phrase(-0.75)
    return head
