"""What a negation reaches, and what degree words do to words with no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.beyond.statements import BREAKS, OWN_STATEMENTS
from scoring.rules.phrase import CARRIED, HINT, Phrase, sign
from scoring.rules.reading import MERGED, Clause, Reading
from scoring.rules.rule import clause_rule, link_rule, word_rule

REACH = 4  # words
UNTIL_NOW = frozenset({"before", "until", "till", "previously", "prior", "such", "like"})


@word_rule("Scope of negation", classes=["negation", "shifter"])
def negation_scope(reading: Reading, word: int) -> int | None:
    """A negation reaches the opinion just after it, however it was parsed, and no neighbour in a list."""
    relation = reading.relations[word]
    if relation == MERGED or ("shifter" in reading.phrases[word] and reading.tags[word] != "RB"):
        return None
    target = _next_opinion(reading, word)
    if target is not None and not _reaches(reading, reading.heads[word], target):
        if reading.depths[target] < reading.depths[word] or not reading.children(word):
            reading.heads[word] = target
        else:  # the negation was taken for the head of its phrase
            reading.phrases[word], reading.phrases[target] = reading.phrases[target], reading.phrases[word]
            reading.heads[target], reading.relations[target] = word, "neg"
            return target
    head = reading.heads[word]
    if head == ROOT or (head < word and relation.startswith("prep")):  # "crying over nothing"
        return None
    reading.relations[word] = "neg"
    if reading.relations[head] in ("conj_and", "conj_or", "appos", "npadvmod"):
        reading.relations[head] = "parataxis"
    return word


def _next_opinion(reading: Reading, word: int) -> int | None:
    for later in reading.after(word, REACH):
        if reading.words[later] in BREAKS or reading.tags[later] in ("CC", "IN", "PRP", "WDT", "WRB"):
            break
        if reading.phrases[later].firm or reading.phrases[later].is_any("wanted", "unwanted"):
            return later
    return None


def _reaches(reading: Reading, head: int, word: int) -> bool:
    """Whether `word` is joined to `head` by the time that `head` is negated."""
    while word != head and reading.relations[word] not in OWN_STATEMENTS:
        word = reading.heads[word]
    return word == head


@link_rule("Negated facts", "neg")
def negated_facts(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“No energy” and “cannot drive” are complaints, “no cravings” is praise, “I don't smoke” is neither."""
    if head.is_any("hope", "doubt") or ("negated" in head and head.firm):  # "never had no trouble"
        return head
    if child.firm and not head.firm:  # "nothing bad"
        value = -child.value
    elif "ability" in head:
        value = -0.75
    elif head.firm:
        value = -sign(head.value) * max(0.75, abs(head.value))
    elif head.is_any("wanted", "relief"):
        value = -0.75
    elif "unwanted" in head:
        value = 0.5
    else:
        value = -HINT
    return Phrase(value, head.classes - CARRIED | {"negated"})


@link_rule("Without", "prep_without", "prepc_without")
def without(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“Without” negates what follows it: “slept without nightmares”."""
    return head.scoring(-child.value) if child.firm and not head.firm else head


@clause_rule("Never before", "never", overrides_opinion=True)
def never_before(clause: Clause) -> float | None:
    """Never to have had a disorder before is to have it now: “I never had migraines until this”."""
    if clause.whole.value <= 0 or "negated" not in clause.whole:
        return None
    never = next(word for word, entry in enumerate(clause.entries) if "never" in entry.classes)
    return None if UNTIL_NOW.isdisjoint(clause.words[never:]) else -clause.whole.value


@link_rule("Degree of a fact", "advmod", "amod", "npadvmod")
def degree_of_fact(head: Phrase, child: Phrase, relation: str) -> Phrase | None:
    """“Really” makes no opinion out of a neutral word, and a slight symptom is still a symptom."""
    if child.is_any("intensifier", "maximizer") and not head.firm and "increase" not in child:
        return head
    if child.is_any("mitigator", "minimizer") and head.firm:
        return head.scoring(sign(head.value) * max(0.5, abs(head.value) / 2))
    return None


@word_rule("Too much", classes=["excess"])
def too_much(reading: Reading, word: int) -> int | None:
    """Too much of anything is a complaint: “too strong”, “lost too much weight”."""
    head = reading.heads[word]
    if head != word + 1:
        return None
    reading.phrases[head] = Phrase(-0.75)
    thing = reading.heads[head] if reading.relations[head] == "amod" else head
    if reading.relations[thing] == "dobj" and "disorder" not in reading.phrases[thing]:
        verb = reading.heads[thing]
        if verb != ROOT and "decrease" in reading.phrases[verb]:  # the fall itself is what is too much
            reading.phrases[verb] = Phrase(-0.75)
    return head
