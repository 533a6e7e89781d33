"""Run-ons, lists, the scope of negation, and which part of a long clause decides."""

from scoring.language.stanford import SUBJECTS
from scoring.language.tree import ROOT
from scoring.rules.clause import Clause
from scoring.rules.phrase import Phrase, alike, larger, reinforce, sign, weigh
from scoring.rules.rule import link_rule, word_rule

CORE = frozenset({"advmod", "amod", "nn", "dobj", "iobj", "acomp", "xcomp", "ccomp", "npadvmod", *SUBJECTS})
# What a neutral word takes over from its dependent: "energy level", "seems to be fading".
CARRIED = frozenset({"disorder", "wanted", "unwanted", "increase", "decrease", "relief", "negated"})


@word_rule("Run-ons", relations=["conj_and", "conj_but", "ccomp", "dep"])
def run_ons(clause: Clause, word: int) -> int | None:
    """A second statement is scored apart from the first, out of reach of its negation and its verb."""
    relation = clause.relations[word]
    if relation == "conj_but":
        clause.relations[word] = "contrast"
    elif (
        relation == "dep"
        or (relation == "ccomp" and word < clause.heads[word])
        or (relation == "conj_and" and _is_statement(clause, word))
    ):
        clause.relations[word] = "parataxis"
    else:
        return None
    return word


def _is_statement(clause: Clause, word: int) -> bool:
    if clause.has_own_subject(word) or clause.tags[word] in ("VBD", "VBZ", "VBP"):
        return True
    return any(clause.relations[child] in ("aux", "auxpass", "cop") for child in clause.children(word))


@link_rule("Statements side by side", "parataxis", "root", "conj_and", "appos")
def side_by_side(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """In a list or a run-on, like values add up. Otherwise the larger wins, and a complaint wins a tie."""
    if not head.value:
        return Phrase(child.value, head.classes | child.classes & CARRIED)
    if alike(head.value, child.value):
        return head.scoring(_accumulate(head, child))
    return head.scoring(larger(head.value, child.value, tie=-abs(head.value)))


@link_rule("Contrast", "contrast")
def contrast(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """What follows “but” is the writer's point: “slow to start but worth it”."""
    return head.scoring(child.value) if child.firm or not head.value else head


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
    if head.is_any("hope", "doubt"):
        return head
    if "negated" in head and head.firm and "verb" not in head:  # "no nausea or no headaches"
        return head
    if head.firm:
        value = -sign(head.value) * max(0.75, abs(head.value))
    elif head.is_any("wanted", "ability", "relief"):
        value = -0.75
    elif head.is_any("unwanted") or head.value < 0:
        value = 0.5
    else:
        value = -0.2
    return Phrase(value, head.classes - CARRIED | {"negated"})


@link_rule("Without", "prep_without", "prepc_without")
def without(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“Without” negates what follows it: “slept without nightmares”."""
    if not child.firm:
        return head
    return head if head.firm else head.scoring(-child.value)


@link_rule("Degree of a fact", "advmod", "amod", "npadvmod")
def degree_of_fact(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“Really” or “very” makes no opinion out of a neutral word, but “too” makes a complaint of any."""
    if "excess" in child:
        return Phrase(-0.75, head.classes - CARRIED)
    if child.is_any("intensifier", "maximizer") and not head.firm:
        return head
    if child.is_any("mitigator", "minimizer") and head.firm:
        return head.scoring(sign(head.value) * max(0.5, abs(head.value) / 2))
    return None


@link_rule("Main statement")
def main_statement(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An opinion in the main statement outweighs its circumstances: “I feel great after years of pain”."""
    if relation in CORE or relation.startswith("conj") or not head.firm:
        return None
    return head.scoring(reinforce(head.value, child.value)) if alike(head.value, child.value) else head


@link_rule("Verdict on a disorder", *SUBJECTS)
def verdict_on_disorder(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What is said of a disorder outweighs the disorder: “the cramps are bearable”."""
    return head.dropping("disorder") if head.firm and head.value > 0 > child.value else None


@link_rule("Light words")
def light_words(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A word with little meaning takes that of its dependent: “seems to be fading”, “energy level”."""
    if head.firm:
        return None if child.firm else head
    carries = relation in CORE - SUBJECTS or relation in ("prep_of", "prt", "conj_or")
    carried = child.classes & CARRIED if carries and not head.classes & CARRIED else frozenset()
    return Phrase(child.value if child.firm else _accumulate(head, child), head.classes | carried)


def _accumulate(head: Phrase, child: Phrase) -> float:
    """Hints do not add up to an opinion."""
    if head.firm or child.firm:
        return weigh(head.value, child.value)
    return larger(head.value, child.value, tie=min(head.value, child.value))
