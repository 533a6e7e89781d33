"""What a negation reaches, and what degree words do to words with no opinion."""

from scoring.language.tree import ROOT
from scoring.rules.beyond.statements import BREAKS, OWN_STATEMENTS
from scoring.rules.clause import MERGED, Clause
from scoring.rules.phrase import CARRIED, HINT, Phrase, sign
from scoring.rules.rule import clause_rule, link_rule, word_rule

REACH = 4  # words
UNTIL_NOW = frozenset({"before", "until", "till", "previously", "prior", "such", "like"})


@word_rule("Scope of negation", classes=["negation", "shifter"])
def negation_scope(clause: Clause, word: int) -> int | None:
    """A negation reaches the opinion just after it, however it was parsed, and no neighbour in a list."""
    relation = clause.relations[word]
    if relation == MERGED or ("shifter" in clause.phrases[word] and clause.tags[word] != "RB"):
        return None
    target = _next_opinion(clause, word)
    if target is not None and not _reaches(clause, clause.heads[word], target):
        if clause.depths[target] < clause.depths[word] or not clause.children(word):
            clause.heads[word] = target
        else:  # the negation was taken for the head of its phrase
            clause.phrases[word], clause.phrases[target] = clause.phrases[target], clause.phrases[word]
            clause.heads[target], clause.relations[target] = word, "neg"
            return target
    head = clause.heads[word]
    if head == ROOT or (head < word and relation.startswith("prep")):  # "crying over nothing"
        return None
    clause.relations[word] = "neg"
    if clause.relations[head] in ("conj_and", "conj_or", "appos", "npadvmod"):
        clause.relations[head] = "parataxis"
    return word


def _next_opinion(clause: Clause, word: int) -> int | None:
    for later in range(word + 1, min(word + 1 + REACH, len(clause.words))):
        if clause.words[later] in BREAKS or clause.tags[later] in ("CC", "IN", "PRP", "WDT", "WRB"):
            break
        if clause.phrases[later].firm:
            return later
    return None


def _reaches(clause: Clause, head: int, word: int) -> bool:
    """Whether `word` is joined to `head` by the time that `head` is negated."""
    while word != head and clause.relations[word] not in OWN_STATEMENTS:
        word = clause.heads[word]
    return word == head


@link_rule("Negated facts", "neg")
def negated_facts(head: Phrase, child: Phrase, relation: str) -> Phrase:
    """“No energy” and “cannot drive” are complaints, “no cravings” is praise, “I don't smoke” is neither."""
    if head.is_any("hope", "doubt") or ("negated" in head and head.firm):  # "never had no trouble"
        return head
    if "ability" in head:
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
def too_much(clause: Clause, word: int) -> int | None:
    """Too much of anything is a complaint: “too strong”, “too calm”."""
    head = clause.heads[word]
    if head != word + 1:
        return None
    clause.phrases[head] = Phrase(-0.75)
    return head
