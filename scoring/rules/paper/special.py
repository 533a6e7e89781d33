"""Section 3.5.2: special rules, which are tried before the general ones."""

from itertools import pairwise
from math import copysign

from scoring.language.stanford import SUBJECTS
from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase
from scoring.rules.reading import IGNORED, Clause, Reading
from scoring.rules.rule import clause_rule, link_rule, word_rule

CAUSE_RANGE = 5  # words


@link_rule("Intensify", "advmod", "amod")
def intensify(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An intensifier doubles the value, up to ±1. A neutral word becomes +0.5."""
    return head.scoring(max(-1, min(1, 2 * head.value)) or 0.5) if "intensifier" in child else None


@link_rule("Mitigate", "advmod", "amod", "npadvmod")
def mitigate(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A mitigator halves the value: “slightly better”."""
    return head.scoring(head.value / 2) if "mitigator" in child else None


@link_rule("Maximize", "advmod", "amod")
def maximize(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A maximizer takes the value to ±1: “totally bad”. A neutral word becomes +0.5."""
    return head.scoring(copysign(1, head.value) if head.value else 0.5) if "maximizer" in child else None


@link_rule("Minimize", "advmod", "amod")
def minimize(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A minimizer leaves a quarter of the value: “minimal passion”."""
    return head.scoring(head.value / 4) if "minimizer" in child else None


@link_rule("Positive valence")
def positive_valence(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A verb such as “help” gives the clause its own prior, or +0.5, whatever else is there."""
    return _valence("positive_valence", 0.5, head, child)


@link_rule("Negative valence")
def negative_valence(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A verb such as “suffer” gives the clause its own prior, or −0.5, whatever else is there."""
    return _valence("negative_valence", -0.5, head, child)


def _valence(word_class: str, if_neutral: float, head: Phrase, child: Phrase) -> Phrase | None:
    if word_class in head:
        return head.scoring(head.value or if_neutral)
    if word_class in child and not head.is_any("positive_valence", "negative_valence"):
        return head.scoring(child.value or if_neutral).adding(word_class)
    return None


@link_rule("Decrease + disorder", "dobj", "amod", *SUBJECTS)
def decrease_disorder(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """Less of a disorder reverses its value (Table 5): “reduces the pain”, “symptoms subsided”."""
    decrease, disorder = (child, head) if relation == "amod" else (head, child)
    if "decrease" in decrease and "disorder" in disorder:
        return head.scoring(-disorder.value).dropping("decrease", "shifter", "disorder")
    return None


@link_rule("For, as or with + disorder", "prep_for", "prep_as", "prep_with")
def preposition_disorder(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """The disorder that a drug is for does not count. After “with”, it counts if the head is neutral."""
    if "disorder" not in child:
        return None
    return head.scoring(child.value) if relation == "prep_with" and not head.value else head


@word_rule("Because of or due to + disorder", classes=["disorder"])
def cause_disorder(reading: Reading, word: int) -> int | None:
    """A disorder within five words after “because of” or “due to” does not count."""
    before = reading.words[reading.before(word, CAUSE_RANGE + 1)]
    if {("because", "of"), ("due", "to")}.isdisjoint(pairwise(before)):
        return None
    reading.phrases[word] = reading.phrases[word].scoring(0.0)
    return word


@link_rule("Disorder + medication", "nn", "amod")
def disorder_medication(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A disorder that names a kind of drug does not count: “cancer drug”."""
    return head if "medication" in head and "disorder" in child else None


@word_rule("Contradicting connector", classes=["contradiction"])
def contradicting_connector(reading: Reading, connector: int) -> int | None:
    """A dependent clause that opens with “although” or the like is ignored: the main clause decides."""
    opened = reading.heads[connector]
    if opened != ROOT and reading.relations[connector] == "cc":  # "but" hangs from the clause before it
        later = (word for word in reading.children(opened) if reading.relations[word] == "conj_but")
        opened = next(filter(reading.has_own_subject, later), ROOT)
    if opened == ROOT or opened < connector or reading.heads[opened] == ROOT:
        return None
    reading.relations[opened] = IGNORED
    return opened


@clause_rule("Question", "question", overrides_opinion=True)
def question(clause: Clause) -> float | None:
    """A clause that ends in a question mark is neutral."""
    return 0.0 if "?" in clause.words[-3:] else None
