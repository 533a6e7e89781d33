"""What is hoped, supposed or advised did not happen, and what is merely reported is no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.clause import IGNORED, Clause
from scoring.rules.phrase import PLAIN, Phrase
from scoring.rules.rule import clause_rule, link_rule, word_rule

REACH = 20  # words
NEW_STATEMENT = frozenset({"PRP", "VBD", "VBP", "VBZ", "MD"})
OPENERS = frozenset({"and", "but", "so", "just", "please", "also", "always", "do", "not", ",", "you"})


@word_rule("Marks of supposing", classes=["modal", "future", "conditional"])
def supposing(clause: Clause, word: int) -> int | None:
    """“Might”, “hopefully” and a clause with “if” put the whole statement in doubt."""
    head = clause.heads[word]
    if head == ROOT or ("future" in clause.phrases[word] and clause.relations[head] not in ("ccomp", "rcmod", "circumstance")):
        return None
    if "conditional" not in clause.phrases[word] or clause.heads[head] == ROOT:
        clause.relations[word] = "modality"
        return word
    main = clause.heads[head]
    is_real = clause.tags[main] != "VB" and clause.relations[head] != "ccomp"
    clause.relations[head] = IGNORED if is_real else "modality"
    return head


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
    if relation == "prep_for" and "disorder" in child:
        return head
    if head.firm or not head.is_any("treatment", "medication"):
        return None
    return head if "infinitive" in child or relation in ("prep_for", "prepc_for", "prep_due_to") else None


@link_rule("Infinitive", "aux")
def infinitive(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“To” marks a verb as an aim, which the purpose rule may set aside."""
    return head.adding("infinitive") if "infinitive" in child else None


@word_rule("What it is for", classes=["indication"])
def indication(clause: Clause, word: int) -> int | None:
    """The disorders that a drug is taken for are plain facts, however long their list."""
    if not any(phrase.is_any("treatment", "medication", "relief") for phrase in clause.phrases[max(0, word - REACH) : word]):
        return None
    changed = None
    for later in range(word + 1, min(word + REACH, len(clause.words))):
        phrase = clause.phrases[later]
        if clause.tags[later] in NEW_STATEMENT or phrase.is_any("time", "negation") or clause.words[later] in ("but", "with"):
            break
        if phrase.value < 0 or phrase.is_any("unwanted", "wanted"):
            clause.phrases[later], changed = PLAIN, later
    return changed


@clause_rule("Advice")
def advice(clause: Clause, review: list[Clause]) -> float | None:
    """Plain advice is neutral, whatever it names: “drink water to avoid headaches”."""
    for word, entry in enumerate(clause.entries[:4]):
        if "advice" in entry.phrase and (" " in entry.term or clause.tags[word] == "VB"):
            return 0.0
        if clause.words[word] not in OPENERS:
            break
    return None


@clause_rule("Plain facts")
def plain_facts(clause: Clause, review: list[Clause]) -> float | None:
    """A clause about doses, dates, doctors or hopes, with no more than a hint of opinion, is neutral."""
    if clause.phrases[ROOT].firm:
        return None
    return None if clause.classes().isdisjoint(FACTUAL) else 0.0


FACTUAL = frozenset({"fact", "treatment", "hope", "doubt", "modal", "conditional"})
