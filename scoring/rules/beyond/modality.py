"""What is hoped, supposed or advised did not happen, and what is merely reported is no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.clause import Clause
from scoring.rules.phrase import Phrase
from scoring.rules.rule import clause_rule, link_rule, word_rule


@word_rule("Marks of supposing", classes=["modal", "conditional"])
def supposing(clause: Clause, word: int) -> int | None:
    """“Might”, “hopefully” and a clause with “if” put the whole statement in doubt."""
    head = clause.heads[word]
    if head == ROOT:
        return None
    opens_dependent_clause = "conditional" in clause.phrases[word] and clause.heads[head] != ROOT
    marker = head if opens_dependent_clause else word
    clause.relations[marker] = "modality"
    return marker


@link_rule("Modality", "modality")
def modality(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """A statement in doubt is neutral, unless it is a verdict: “I would recommend it if you can pay”."""
    return head if "verdict" in head else Phrase(0.0, frozenset({"supposed"}))


@link_rule(
    "Hopes", "ccomp", "xcomp", "dobj", "prep_for", "advcl", "conj_and", "prep_of", "prep_about", "vmod"
)
def hopes(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What is hoped for, expected or doubted does not count: “I hope it clears my skin”."""
    return head if head.is_any("hope", "doubt") else None


@link_rule("Purpose", "prep_for", "advcl", "xcomp", "vmod", "prep_due_to", "prep_because_of", "prepc_for")
def purpose(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """Why a drug was given is a plain fact: “prescribed to ease my back pain”."""
    if relation == "prep_for" and child.value < 0 and "negated" not in child:
        return head
    if head.firm or not head.is_any("treatment", "medication"):
        return None
    return head if "infinitive" in child or relation in ("prep_for", "prepc_for") else None


@link_rule("Infinitive", "aux")
def infinitive(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“To” marks a verb as an aim, which the purpose rule may set aside."""
    return head.adding("infinitive") if "infinitive" in child else None


@clause_rule("Plain facts")
def plain_facts(clause: Clause, review: list[Clause]) -> float | None:
    """A clause about doses, dates, doctors or hopes, with no more than a hint of opinion, is neutral."""
    if clause.phrases[ROOT].firm:
        return None
    return None if clause.classes().isdisjoint(FACTUAL) else 0.0


FACTUAL = frozenset({"fact", "treatment", "hope", "doubt", "modal", "conditional"})
