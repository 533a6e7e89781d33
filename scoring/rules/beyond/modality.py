"""What is hoped, supposed or advised did not happen, and what is merely reported is no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.phrase import PLAIN, Phrase
from scoring.rules.reading import IGNORED, Clause, Reading
from scoring.rules.rule import clause_rule, link_rule, word_rule

REACH = 20  # words
EMBEDDED = frozenset({"ccomp", "rcmod", "circumstance"})
NEW_STATEMENT = frozenset({"PRP", "VBD", "VBP", "VBZ", "MD"})
OPENERS = frozenset({"and", "but", "so", "just", "please", "also", "always", "do", "not", ",", "you"})
REMEDIES = frozenset({"treatment", "medication", "relief"})


@word_rule("Marks of supposing", classes=["modal", "future", "conditional"])
def supposing(reading: Reading, word: int) -> int | None:
    """“Might” and “says it will” put a statement in doubt. What follows “if” is never counted."""
    head, marker = reading.heads[word], reading.entries[word].classes
    if head == ROOT or ("future" in marker and reading.relations[head] not in EMBEDDED):
        return None
    main = reading.heads[head]
    if "conditional" not in marker or main == ROOT:
        reading.relations[word] = "modality"
        return word
    really_happens = (
        reading.tags[main] != "VB" and reading.relations[head] != "ccomp"
    )  # "I ache if I skip it"
    reading.relations[head] = IGNORED if really_happens else "modality"
    return head


@link_rule("Modality", "modality")
def modality(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """A statement in doubt is neutral, unless it is a verdict: “I would recommend it if you can pay”."""
    return head if "verdict" in head else PLAIN


@link_rule("Hopes", "ccomp", "xcomp", "dobj", "prep_for", "advcl", "conj_and", "prep_of", "prep_about")
def hopes(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What is hoped for, expected or doubted does not count: “I hope it clears my skin”."""
    return head if head.is_any("hope", "doubt") else None


@clause_rule("Life without it", "withheld", overrides_opinion=True)
def life_without(clause: Clause) -> float | None:
    """How bad things would be without the drug is praise for it: “I would be a wreck without it”."""
    return 0.75 if clause.whole.value <= 0 and "MD" in clause.tags else None


@link_rule("Purpose", "aux", "prep_for", "prepc_for", "advcl", "xcomp", "vmod")
def purpose(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """Why a drug was given is a plain fact: “prescribed to ease my back pain”."""
    if relation == "aux":
        return head.adding("aim") if "aim" in child else None
    if relation == "prep_for" and "disorder" in child:
        return head
    if head.firm or not head.is_any("treatment", "medication"):
        return None
    return head if "aim" in child or relation.endswith("_for") else None


@word_rule("What it is for", classes=["indication"])
def indication(reading: Reading, word: int) -> int | None:
    """The disorders that a drug is taken for are plain facts, however long their list."""
    changed = None
    for later in reading.after(word, REACH):
        if reading.tags[later] in NEW_STATEMENT or reading.words[later] in ("but", "with"):
            break
        phrase, classes = reading.phrases[later], reading.entries[later].classes
        if "time" in classes or "negation" in classes:
            break
        if phrase.value < 0 or phrase.is_any("unwanted", "wanted"):
            if all(
                REMEDIES.isdisjoint(each.classes) for each in reading.phrases[reading.before(word, REACH)]
            ):
                break
            reading.phrases[later], changed = PLAIN, later
    return changed


@clause_rule("Advice", "advice", overrides_opinion=True)
def advice(clause: Clause) -> float | None:
    """Plain advice is neutral, whatever it names: “drink water to avoid headaches”."""
    reading = clause.reading
    for word in clause.extent:
        entry = reading.entries[word]
        if "advice" in entry.classes and (" " in entry.term or reading.tags[word] == "VB"):
            return 0.0
        if reading.words[word] not in OPENERS:
            break
    return None


@clause_rule("Plain facts", "fact", "treatment", "hope", "doubt", "modal", "conditional")
def plain_facts(clause: Clause) -> float | None:
    """A clause about doses, doctors or hopes, with no more than a hint of opinion, is neutral."""
    return 0.0
