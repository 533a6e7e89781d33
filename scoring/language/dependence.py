"""Which of a sentence's predications could stand alone. Each test is a way of depending on another."""

from collections.abc import Iterator

from scoring.language.grammar import PAUSES, WORDS, Predication, Sentence


def main_predications(sentence: Sentence) -> Iterator[Predication]:
    inside = False  # a dependent clause, which a further verb with no subject continues
    awaited = False  # by the predication before
    for predication in sentence.predications:
        if predication.has_subject or sentence.word(sentence.before(predication.verb)) in PAUSES:
            inside = False
        inside = inside or awaited or any(depends(sentence, predication) for depends in TESTS)
        awaited = _opens_two(sentence, predication)
        if not inside:
            yield predication


def _opens_two(sentence: Sentence, predication: Predication) -> bool:
    """After "I found that when I eat", the next predication belongs to "that"."""
    inner = sentence.before(predication.start)
    outer = sentence.before(inner)
    return sentence.word(inner) in ("if", "when", "once", "whenever") and (
        sentence.word(outer) in ("that", "because")
        or sentence.lemma(outer) in ("say", "find", "notice", "think")
    )


def is_subordinate(sentence: Sentence, predication: Predication) -> bool:
    """I stopped because it hurt. I know how bad it gets. I go on because in May it eases."""
    before = sentence.before(predication.start)
    if sentence.word(before) in WORDS["subordinator"]:
        return True
    for word in range(before, before - 5, -1) if predication.has_subject else ():
        if word in sentence.joining or sentence.tag(word).startswith(("VB", "MD")):
            break
        if sentence.word(word) in WORDS["opens from afar"]:
            return sentence.tag(word) != "DT"
    return False


def is_relative(sentence: Sentence, predication: Predication) -> bool:
    """The pill that works. The way it feels. The best pill I have tried."""
    start, before = predication.start, sentence.before(predication.start)
    if sentence.word(start) in ("which", "who", "what", "whatever"):
        return True
    if before in sentence.joining:
        return False
    if not predication.has_subject or sentence.word(start) == "that":
        return predication.has_subject
    role = sentence.tree.relations[sentence.predicate(predication.verb)]
    occasion = sentence.lemma(before) == "time" and sentence.word(before - 2) != "all"  # not "all the time"
    return (
        (role == "rcmod" and sentence.word(start) != "it")
        or sentence.lemma(before) in WORDS["takes a relative"]
        or (sentence.lemma(before) in WORDS["time"] and (role == "advcl" or occasion))
        or any(sentence.tag(word) in ("JJS", "RBS") for word in range(start - 3, start))
    )


def is_complement(sentence: Sentence, predication: Predication) -> bool:
    """I think it works. She told me it works. I must say, it works."""
    before = sentence.before(predication.start)
    if sentence.word(before) in (",", ":"):
        return predication.has_subject and sentence.word(before - 1) in WORDS["announces a clause"]
    if sentence.word(before) in WORDS["object pronoun"]:
        before -= 1
    return predication.has_subject and sentence.lemma(before) in WORDS["takes a clause"]


def is_result(sentence: Sentence, predication: Predication) -> bool:
    """It hurt so much I cried."""
    start = predication.start
    degree = any(
        sentence.word(word) == "so" and word not in sentence.joining and sentence.word(word + 1) != "far"
        for word in (start - 2, start - 3)
    )
    return degree and predication.has_subject and start - 1 not in sentence.joining


def is_purpose(sentence: Sentence, predication: Predication) -> bool:
    """I take it so I can sleep."""
    start, verb = predication
    modal = sentence.word(verb) in ("can", "could", "would") or sentence.word(verb + 1) == "not"
    return modal and sentence.word(start - 1) == "so" and sentence.word(start - 2) not in PAUSES | {""}


TESTS = (is_subordinate, is_relative, is_complement, is_result, is_purpose)
