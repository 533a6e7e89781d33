"""Where clauses begin inside a sentence. A clause is a main predication with all that depends on it.

Each rule yields words that open a clause, and its docstring is an example.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from scoring.language.dependence import main_predications
from scoring.language.grammar import ADVERBS, PAUSES, WORDS, Joint, Predication, Sentence

BREAKS = PAUSES - {",", ":"}
PLAIN_SUBJECTS = WORDS["subject pronoun"] | {"my"}  # no bad parse can invent these


def clause_starts(sentence: Sentence) -> Iterator[int]:
    contrasts = list(at_contrast(sentence))
    yield from contrasts
    for first, stop in pairwise([sentence.first, *contrasts, sentence.stop]):
        part = Sentence(sentence.tree, range(first, stop)) if contrasts else sentence
        if mains := list(main_predications(part)):
            for rule in RULES:
                yield from rule(part, mains)


def at_contrast(sentence: Sentence) -> Iterator[int]:
    """It helps | but makes me dizzy."""
    for joint in sentence.joints:
        if joint.word in WORDS["contrast"] and joint.opens > sentence.first:
            yield joint.opens


def before_new_subject(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """I took it, | and after a week the rash cleared. The rash cleared | I can swim again."""
    for previous, main in pairwise(mains):
        if not main.has_subject:
            continue
        if joint := _opening_joint(sentence, previous.verb, main):
            yield joint.opens
        elif sentence.word(main.start) in PLAIN_SUBJECTS and main.verb + 2 < sentence.stop:
            before = sentence.word(main.start - 1)
            # Neither "I had my dose raised" nor "it lost its edge" holds a second clause.
            possessive = sentence.word(main.verb) == "'s" and sentence.tag(main.verb + 1) == "NN"
            if before not in ("(", ":", "had") and not possessive:
                yield main.start - (before in ("now", "also"))


def after_fragment(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """Great stuff, | it cleared my rash. Third week on it | and I feel fine."""
    main = mains[0]
    if sentence.word(main.start) not in PLAIN_SUBJECTS | {"the"}:
        return
    if joint := _opening_joint(sentence, sentence.first, main):
        opening = sentence.first + (sentence.first in sentence.joining)
        if joint.word in ("and", "&", "so"):  # but "my wife and I" is one subject
            stands_alone = sentence.word(opening) not in WORDS["subordinator"] and joint.opens > opening + 2
        else:
            stands_alone = joint.word in PAUSES and not _is_fronted(sentence, opening)
        if stands_alone and (joint.word not in PAUSES or main == sentence.predications[0]):
            yield joint.opens


def before_advice(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """It stains, | so wear old clothes."""
    for joint in sentence.joints_between(mains[0].verb, sentence.stop):
        command = sentence.tag(joint.after) == "VB" and joint.word in BREAKS | {"so"}
        if command or sentence.word(joint.after) == "please":
            yield joint.opens


def at_semicolon(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """It worked; | had to stop, though."""
    for main in mains:
        before = sentence.before(main.start)
        if sentence.word(before) in BREAKS and before in sentence.joining and before > sentence.first + 2:
            yield before + 1


RULES = (before_new_subject, after_fragment, before_advice, at_semicolon)


def _opening_joint(sentence: Sentence, floor: int, main: Predication) -> Joint | None:
    """The joint past `floor` at which a predication's clause begins, with whatever is fronted in it."""
    joints = sentence.joints_between(floor, main.start)
    if not joints or joints[-1].word == ":":
        return None
    joint = joints[-1]
    adjacent = sentence.before(main.start) < joint.after
    leads_up = adjacent or _is_fronted(sentence, joint.after)
    if len(joints) > 1 and (joint.word in (",", "then") if adjacent else not leads_up):
        earlier = joints[-2]
        word, tag = sentence.word(earlier.after), sentence.tag(earlier.after)
        trails = word in WORDS["trailing"] or tag in ("VBG", "TO")
        if _is_fronted(sentence, earlier.after) and not (trails and earlier.word == ","):
            return earlier
    return joint if adjacent or (leads_up and sentence.tag(joint.after) != "VBG") else None


def _is_fronted(sentence: Sentence, start: int) -> bool:
    """Whether a phrase only leads up to a clause: "after a week", "luckily", "two days later"."""
    phrase = sentence.phrase(start)
    for word in phrase:
        if sentence.word(word) in WORDS["subordinator"] or sentence.tag(word) in ("IN", "TO", "VBG"):
            return True
        if sentence.tag(word) not in ADVERBS and sentence.word(word) not in WORDS["aside"]:
            timed = any(sentence.lemma(word) in WORDS["time"] for word in phrase[:5])
            return timed and not sentence.tag(word).startswith("VB")
    return True


def split_hints(sentences: Sequence[Sentence]) -> Iterator[int]:
    """Where else a clause could begin, likeliest first: joints before a verb, other joints, bare subjects."""
    later = []
    for sentence in sentences:
        verbs = {predication.verb for predication in sentence.predications}
        for joint in sentence.joints:
            if verbs.isdisjoint(sentence.phrase(joint.after)):
                later.append(joint.opens)
            else:
                yield joint.opens
    yield from later
    for sentence in sentences:
        for predication in sentence.predications:
            before = sentence.before(predication.start)
            if predication.has_subject and before >= sentence.first and before not in sentence.joining:
                yield before if sentence.word(before) in WORDS["subordinator"] else predication.start
