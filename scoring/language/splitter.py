"""Where clauses begin inside a sentence. A clause is a main predication with all that depends on it."""

from collections.abc import Iterator
from itertools import pairwise

from scoring.language.grammar import ADVERBS, PAUSES, WORDS, Joint, Predication, Sentence
from scoring.language.tree import Tree


def clause_starts(tree: Tree, words: range) -> Iterator[int]:
    for word, _ in splits(Sentence(tree, words)):
        yield word


def splits(whole):  # type: ignore
    contrasts = list(at_contrast(whole))
    for c in contrasts:
        yield c, "contrast"
    for first, stop in pairwise([whole.first, *contrasts, whole.stop]):
        sentence = Sentence(whole.tree, range(first, stop)) if contrasts else whole
        mains = list(main_predications(sentence))
        for rule in RULES:
            for word in rule(sentence, mains):
                yield word, rule.__name__


def at_contrast(sentence: Sentence) -> Iterator[int]:
    """It helps | but makes me dizzy."""
    for joint in sentence.joints:
        if joint.word in WORDS["contrast"] and joint.opens > sentence.first:
            yield joint.opens


def before_new_subject(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """I took it, | and after a week the rash cleared."""
    for previous, main in pairwise(mains):
        if main.has_subject and (joint := opening_joint(sentence, previous.verb, main)):
            yield joint.opens


def in_run_on(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """The rash cleared | now I can swim."""
    for previous, main in pairwise(mains):
        if main.has_subject and not opening_joint(sentence, previous.verb, main):
            opener = sentence.word(main.start)
            if opener in WORDS["subject pronoun"] | {"my"} and main.verb + 2 < sentence.stop:
                if sentence.word(main.start - 1) != "(":
                    yield main.start - (
                        sentence.word(main.start - 1) in WORDS["aside"] - {"well", "now", "again", "first"}
                    )


def after_fragment(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """Great stuff, | it cleared my rash."""
    for main in mains[:1]:
        joint = opening_joint(sentence, sentence.first, main) if main.has_subject else None
        if joint and sentence.word(main.start) in WORDS["subject pronoun"] | {"my", "the"}:
            opening = sentence.first + (sentence.first in sentence.joining)
            if (
                joint.word in ("and", "&", "so")
                and sentence.word(opening) not in WORDS["subordinator"]
                and joint.opens > opening + 2
            ):
                yield joint.opens
            elif (
                not is_fronted(sentence, opening)
                and main is sentence.predications[0]
                and joint.word not in ("and", "or", "then")
            ):
                yield joint.opens


def before_fragment(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """It cleared my rash, | no side effects."""
    if not mains:
        return
    verbs = {p.verb for p in sentence.predications}
    previous = sentence.first
    for joint in sentence.joints:
        phrase = sentence.phrase(joint.after)
        negated = {"no", "not", "never", "without"}.intersection(sentence.tree.words[previous : joint.opens])
        previous = joint.after
        if joint.opens > mains[0].verb and verbs.isdisjoint(phrase):
            if sentence.word(joint.after) == "no" and not negated and joint.word != ":":
                yield joint.opens


def before_advice(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """It stains, | so wear old clothes."""
    for joint in sentence.joints:
        if mains and joint.opens > mains[0].verb:
            if (
                joint.word == "so"
                and sentence.tag(joint.after) == "VB"
                or sentence.word(joint.after) == "please"
            ):
                yield joint.opens


def at_strong_pause(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """Mediocre -- | not worth it."""
    starts = {main.start for main in mains}
    for joint in sentence.joints:
        if joint.word in PAUSES - {",", ":"} and (
            joint.after in starts or sentence.tag(joint.after) in ("VB", "RB")
        ):
            yield joint.opens


def before_dropped_subject(sentence: Sentence, mains: list[Predication]) -> Iterator[int]:
    """The rash was awful, | had to stop."""
    for previous, main in pairwise(mains):
        joints = sentence.joints_between(previous.verb, main.verb)
        if (
            not main.has_subject
            and joints
            and joints[-1].word == ","
            and sentence.before(main.verb) < joints[-1].after
        ):
            if previous.has_subject and sentence.word(previous.start) not in ("i", "it", "this", "he", "she"):
                yield joints[-1].opens


RULES = (
    before_new_subject,
    in_run_on,
    after_fragment,
    before_fragment,
    before_advice,
    at_strong_pause,
    before_dropped_subject,
)


def main_predications(sentence: Sentence) -> Iterator[Predication]:
    inside = False  # a dependent clause, which a second verb with no subject continues
    for predication in sentence.predications:
        if predication.has_subject or sentence.word(sentence.before(predication.verb)) in PAUSES:
            inside = False
        inside = inside or any(test(sentence, predication) for test in DEPENDENT)
        if not inside:
            yield predication


def is_subordinate(sentence: Sentence, predication: Predication) -> bool:
    """I stopped because it hurt."""
    before = sentence.before(predication.start)
    return sentence.word(before) in WORDS["subordinator"] or (
        predication.has_subject and sentence.word(before - 1) in ("how", "what", "whatever")
    )


def is_relative(sentence: Sentence, predication: Predication) -> bool:
    """The pill that works; the best pill I have tried."""
    start, before = predication.start, sentence.before(predication.start)
    if sentence.word(start) in ("which", "who", "what", "whatever"):
        return True
    if sentence.word(start) == "that":
        return before not in sentence.joining
    if before in sentence.joining or not predication.has_subject:
        return False
    role = sentence.tree.relations[sentence.predicate(predication.verb)]
    return (
        (role == "rcmod" and sentence.word(start) != "it")
        or (role == "advcl" and sentence.lemma(before) in WORDS["takes a relative"])
        or any(sentence.tag(word) in ("JJS", "RBS") for word in range(start - 3, start))
    )


def is_complement(sentence: Sentence, predication: Predication) -> bool:
    """I think it works; I must say, it works."""
    before = sentence.before(predication.start)
    if sentence.word(before) in (",", ":"):
        return predication.has_subject and sentence.word(before - 1) in WORDS["announces a clause"]
    if sentence.word(before) in WORDS["object pronoun"]:
        before -= 1
    return predication.has_subject and sentence.lemma(before) in WORDS["takes a clause"]


def is_result(sentence: Sentence, predication: Predication) -> bool:
    """It hurt so much I cried."""
    start = predication.start
    return predication.has_subject and any(
        sentence.word(word) == "so"
        and word not in sentence.joining
        and sentence.word(word + 1) != "far"
        and start - 1 not in sentence.joining
        for word in (start - 2, start - 3)
    )


def is_purpose(sentence: Sentence, predication: Predication) -> bool:
    """I take it so I can sleep."""
    start, verb = predication
    modal = sentence.word(verb) in ("can", "could", "would") or sentence.word(verb + 1) == "not"
    return modal and sentence.word(start - 1) == "so" and sentence.word(start - 2) not in PAUSES | {""}


DEPENDENT = (is_subordinate, is_relative, is_complement, is_result, is_purpose)


def opening_joint(sentence: Sentence, floor: int, main: Predication) -> Joint | None:
    """The joint past `floor` at which a predication's clause begins, with whatever is fronted in it."""
    joints = sentence.joints_between(floor, main.start)
    if not joints or joints[-1].word == ":":
        return None
    joint = joints[-1]
    adjacent = sentence.before(main.start) < joint.after
    if len(joints) > 1 and (
        joint.word in (",", "then") if adjacent else not is_fronted(sentence, joint.after)
    ):
        earlier = joints[-2]
        trails = earlier.word == "," and (
            sentence.word(earlier.after) in WORDS["trailing"] or sentence.tag(earlier.after) in ("VBG", "TO")
        )
        if is_fronted(sentence, earlier.after) and not trails:
            return earlier
    if adjacent or (is_fronted(sentence, joint.after) and sentence.tag(joint.after) != "VBG"):
        return joint
    return None


def is_fronted(sentence: Sentence, word: int) -> bool:
    """Whether the phrase at a word only leads up to a clause: "after a week", "luckily", "two days later"."""
    phrase = sentence.phrase(word)
    core = next(
        (w for w in phrase if sentence.tag(w) not in ADVERBS and sentence.word(w) not in WORDS["aside"]), None
    )
    if (
        core is None
        or sentence.word(word) in WORDS["subordinator"]
        or sentence.word(core) in WORDS["subordinator"]
    ):
        return True
    if sentence.tag(core) in ("IN", "TO", "VBG"):
        return True
    timed = any(sentence.lemma(word) in WORDS["time"] for word in phrase[:5])
    return timed and not sentence.tag(core).startswith("VB")


def split_hints(tree: Tree, sentence: range) -> Iterator[tuple[int, int]]:
    for joint in Sentence(tree, sentence).joints:
        yield 0, joint.opens
