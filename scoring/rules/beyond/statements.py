"""Run-ons, lists and long clauses: finding their separate statements, and weighing them.

A parser hangs the pieces of a run-on almost anywhere, where a negation or a verb would wrongly act on them.
"""

from itertools import accumulate

from scoring.language.stanford import SUBJECTS
from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase, alike, larger, weigh
from scoring.rules.reading import IGNORED, Reading
from scoring.rules.rule import link_rule, scan_rule, word_rule

BREAKS = frozenset({",", ";", ":", "--", "(", ".", "..", "...", "!", "–", "—"})
LIST_LINKS = frozenset({"conj_and", "appos", "nn", "amod", "npadvmod", "dobj", "nsubj", "vmod", "ccomp"})
CIRCUMSTANCES = {"advcl", "rcmod"} | {
    f"{kind}_{word}"
    for kind in ("prep", "prepc")
    for word in ("after", "before", "since", "until", "because_of", "due_to", "despite", "besides", "except")
}
OWN_STATEMENTS = frozenset({"root", "parataxis", "contrast", "circumstance", "modality", "advcl", IGNORED})
AUXILIARIES = frozenset({"aux", "auxpass", "cop"})
COMPLETING = frozenset(
    {"advmod", "amod", "nn", "dobj", "acomp", "xcomp", "ccomp", "npadvmod", "prep_of", "prt"}
)


@scan_rule("Fragments and lists")
def fragments(reading: Reading) -> list[int]:
    """Punctuation parts fragments, which are scored apart. A list of disorders stays whole."""
    return [
        _lift(reading, word, "parataxis")
        for clause in reading.clauses
        if clause and not BREAKS.isdisjoint(reading.words[clause.start : clause.stop - 1])
        for word in _across_breaks(reading, clause)
    ]


def _across_breaks(reading: Reading, clause: range) -> list[int]:
    heads, phrases, start = reading.heads, reading.phrases, clause.start
    piece = list(accumulate(map(BREAKS.__contains__, reading.words[start : clause.stop])))
    return [
        word
        for word in clause
        if reading.relations[word] in LIST_LINKS
        and piece[word - start] != piece[heads[word] - start]
        and not ("disorder" in phrases[word] and "disorder" in phrases[heads[word]])
    ]


@word_rule("Run-ons", relations=["conj_and", "conj_but", "ccomp", "dep"])
def run_ons(reading: Reading, word: int) -> int | None:
    """A second statement is scored apart from the first, out of reach of its negation and its verb."""
    match reading.relations[word]:
        case "conj_but":
            return _lift(reading, word, "contrast")
        case "conj_and" if _is_statement(reading, word):
            return _lift(reading, word, "parataxis")
        case "ccomp" if word < reading.heads[word]:
            return _lift(reading, word, "parataxis")
        case "dep":
            return _lift(reading, word, "parataxis")
    return None


@word_rule("Circumstances", relations=CIRCUMSTANCES)
def circumstances(reading: Reading, word: int) -> int | None:
    """When, why and which are scored apart from the statement that they belong to."""
    is_aim = reading.tags[word] == "VB" and "to" in reading.words[reading.before(word, 2)]
    return (
        None
        if is_aim or reading.relations[word] not in CIRCUMSTANCES
        else _lift(reading, word, "circumstance")
    )


def _is_statement(reading: Reading, word: int) -> bool:
    if reading.tags[word] in ("VBD", "VBZ", "VBP") or reading.has_own_subject(word):
        return True
    return not AUXILIARIES.isdisjoint([reading.relations[child] for child in reading.children(word)])


def _lift(reading: Reading, word: int, relation: str) -> int:
    """Hang a word from the head of the statement that it is in. What is hoped for stays under the hope."""
    head = reading.heads[word]
    while reading.relations[head] not in OWN_STATEMENTS and reading.heads[head] != ROOT:
        if reading.phrases[reading.heads[head]].is_any("hope", "doubt"):
            break
        head = reading.heads[head]
    reading.heads[word], reading.relations[word] = head, relation
    return word


@link_rule("Statements side by side", "parataxis", "root", "conj_and", "conj_or", "appos")
def side_by_side(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """In a list or a run-on, like values add up. Otherwise the larger wins, and a complaint wins a tie."""
    if not head.firm:
        return head.taking(child)
    if alike(head.value, child.value):
        return head.scoring(weigh(head.value, child.value))
    return head.scoring(larger(head.value, child.value, tie=-abs(head.value)))


@link_rule("Contrast", "contrast")
def contrast(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """What follows “but” is the point, unless it is the weaker: “slow to start but worth it”."""
    return head.scoring(larger(head.value, child.value, tie=child.value))


@link_rule("Main statement")
def main_statement(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An opinion in the main statement outweighs its circumstances: “I feel great after years of pain”."""
    is_circumstance = relation in ("circumstance", "advcl", "vmod") or relation.startswith("prep")
    return head if is_circumstance and head.firm and child.value else None


@link_rule("Outweighing", "dobj")
def outweighing(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What is outweighed loses: “the relief outweighs the nausea”."""
    return head.scoring(-child.value) if "weighing" in head else None


@link_rule("Verdict on a disorder", *SUBJECTS)
def verdict_on_disorder(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What is said of a disorder outweighs the disorder: “the cramps are bearable”."""
    if child.value < 0 and "mild" in head and not head.firm:
        return Phrase(0.5)
    return head.dropping("disorder") if head.firm and head.value > 0 > child.value else None


@link_rule("Feelings about events", "xcomp", "ccomp")
def feelings(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """A bad feeling about something stays bad, whatever the something: “I hate being dizzy”."""
    return head if head.firm and head.value < 0 else None


@link_rule("Hints and neutral words")
def light_words(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """An opinion outweighs a hint, and a neutral word takes its dependent's kind: “energy level”."""
    if head.firm:
        return head if child.value and not child.firm else None
    result = head.taking(child) if relation in COMPLETING else head.scoring(head.taking(child).value)
    return result if head.value or result.classes != head.classes else None
