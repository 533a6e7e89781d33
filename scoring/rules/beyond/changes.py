"""Things that stop, return, rise, fall or are relieved."""

from scoring.language.stanford import SUBJECTS
from scoring.language.tree import ROOT
from scoring.rules.phrase import Phrase, sign
from scoring.rules.reading import Reading
from scoring.rules.rule import link_rule, word_rule

ARGUMENTS = (
    "dobj",
    "xcomp",
    "ccomp",
    "prepc_from",
    *(f"prep_{p}" for p in ("of", "in", "from", "with", "on")),
)
MODIFIERS = ("amod", "nn", "advmod", "prt", "vmod", "acomp", "npadvmod")
DIRECTIONS = frozenset({"increase", "decrease"})
SPENT = DIRECTIONS | {"shifter", "wanted", "unwanted", "disorder"}
LOOK_BACK = 25  # words


@link_rule("Up and down", *ARGUMENTS, *MODIFIERS, *SUBJECTS)
def up_and_down(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """More of something good or less of something bad is praise, and the reverse a complaint."""
    head_moves, child_moves = _direction(head), _direction(child)
    if bool(head_moves) == bool(child_moves):  # one must be the change, and the other the thing changed
        return None
    if head_moves and _worth(child) and relation not in ("advmod", "amod", "prt"):
        value = head_moves * _worth(child)
    elif child_moves and _worth(head) and (relation in MODIFIERS or not head.firm):
        value = child_moves * _worth(head)
    elif head_moves and relation in ("dobj", "xcomp"):
        return head.dropping("increase", "decrease", "shifter")  # it changes its object, not its subject
    else:
        return None
    result = Phrase(value, head.classes - SPENT)
    if value < 0:
        return result.adding("disorder")
    return result.adding("relief") if "disorder" in head or "disorder" in child else result


def _direction(phrase: Phrase) -> int:
    return ("increase" in phrase.classes) - ("decrease" in phrase.classes)


def _worth(phrase: Phrase) -> int:
    """Whether the writer would like more of it."""
    if "negated" in phrase:
        return 0
    return sign(phrase.value) if phrase.firm else ("wanted" in phrase) - ("unwanted" in phrase)


@link_rule("Relief")
def relief(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """What a drug helps, treats or controls is no complaint: “controls my seizures”, “pain relief”."""
    if "relief" in head and child.value < 0 and "negated" not in child:
        is_target = relation in ARGUMENTS or relation in ("nn", "npadvmod", "prep_for", "advcl")
        if is_target or ("disorder" in child and relation not in ("advmod", "parataxis", "contrast", "root")):
            return head
    if "relief" in child and "disorder" in head and relation in ("amod", "vmod", "acomp", "advmod"):
        return child
    return None


@link_rule("Ability", "aux", "xcomp", "dobj")
def ability(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """Being able to do something is praise, and finding it hard a complaint: “I can sleep again”."""
    if "ability" in child and relation == "aux" and not child.firm:
        return head.scoring(head.value or (0.5 if "wanted" in head else 0.0)).adding("ability")
    if "difficulty" in head and relation in ("xcomp", "dobj"):
        return head.adding("disorder")
    return None


@word_rule("“It” as a symptom", classes=["pronoun"])
def symptom_pronoun(reading: Reading, word: int) -> int | None:
    """In “I had a rash, but it stopped”, “it” is the disorder named last."""
    head = reading.heads[word]
    if head == ROOT or DIRECTIONS.isdisjoint(reading.phrases[head].classes):
        return None
    if reading.relations[word] != "dobj" and any(
        reading.relations[child] in ("dobj", "xcomp") for child in reading.children(head)
    ):
        return None
    reading.look_back(word)
    tree, place = reading.tree, reading.offset + word
    for earlier in range(place - 1, max(-1, place - LOOK_BACK), -1):
        spelling = tree.words[earlier], tree.lemmas[earlier], tree.tags[earlier]
        phrase = reading.vocabulary.words[spelling].phrase
        if phrase.is_any("medication", "treatment"):
            break
        if "disorder" in phrase:
            reading.phrases[word] = phrase
            return word
    return None
