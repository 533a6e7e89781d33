"""What is counted. A topic is a short string: "cost/negative", "cost/", "/negative" or "harm:nausea"."""

from typing import NamedTuple

from scoring.indirect.effects import Effect
from scoring.indirect.words import BETTER, DISORDER, LESS, MORE, UNSPECIFIC, WORSE

EVERYTHING = "/"
HARM, NO_HARM, BENEFIT, NO_BENEFIT = "harm", "no-harm", "benefit", "no-benefit"
KINDS = {
    HARM: "reported as a side effect",
    NO_HARM: "said not to have happened",
    BENEFIT: "reported as a benefit",
    NO_BENEFIT: "said not to have come",
}
CHANGES = {LESS: "decreased", MORE: "increased", BETTER: "better", WORSE: "worse"}
# A change of a quantity that the vocabulary, and so a label, knows as a disorder.
DISORDERS = {"decreased sleep": "insomnia", "worse sleep": "insomnia", "decreased energy": "fatigue"}
PLAINLY = {
    "increased weight": "weight gain",
    "decreased weight": "weight loss",
    "decreased hair": "hair loss",
    "decreased periods": "fewer or no periods",
}


class Said(NamedTuple):
    """One clause."""

    start: int
    end: int
    aspect: str
    polarity: str
    effects: dict[str, str]  # topics, each with the patient's words if it is a disorder

    def topics(self) -> dict[str, str]:
        """Each topic that it counts toward, with the one that this is a share of."""
        aspect = cell(self.aspect, "")
        broad = [EVERYTHING, aspect, cell("", self.polarity), *self.effects]
        return dict.fromkeys(broad, EVERYTHING) | {cell(self.aspect, self.polarity): aspect}


def cell(aspect: str, polarity: str) -> str:
    """An empty one stands for any."""
    return f"{aspect}/{polarity}"


def mention(kind: str, name: str) -> str:
    return f"{kind}:{name}"


def topic_of(effect: Effect, aspect: str, polarity: str) -> str | None:
    """None unless the clause's labels and the mention's own wording tell the same story."""
    if effect.entity.name in UNSPECIFIC or aspect not in ("side_effects", "effectiveness"):
        return None
    if effect.entity.group == DISORDER:
        kind, name = _of_a_disorder(effect, aspect, polarity), effect.entity.name
        name = f"relief of {name}" if kind in (BENEFIT, NO_BENEFIT) else name
    else:
        kind = _of_a_quantity(effect, aspect, polarity)
        name = f"{CHANGES[effect.change]} {effect.entity.name}"
    if kind is None or (name in DISORDERS and kind in (BENEFIT, NO_BENEFIT)):
        return None
    return mention(kind, DISORDERS.get(name, name))


def _of_a_disorder(effect: Effect, aspect: str, polarity: str) -> str | None:
    is_there = (effect.change == MORE) != effect.negated  # "had nausea", "the nausea never stopped"
    if aspect == "side_effects":
        if is_there:
            return HARM if polarity == "negative" else None
        return NO_HARM if effect.negated and polarity != "negative" else None
    if is_there and effect.negated:  # "did not help my pain"
        return NO_BENEFIT if polarity != "positive" else None
    return BENEFIT if polarity == "positive" else None  # "great for pain" only names it


def _of_a_quantity(effect: Effect, aspect: str, polarity: str) -> str | None:
    """Lost weight may be good or bad news, so the polarity decides."""
    may_harm, may_help = aspect == "side_effects" and effect.change != BETTER, effect.change != WORSE
    if polarity == "positive":
        if effect.negated:
            return NO_HARM if may_harm else None
        return BENEFIT if may_help else None
    if polarity == "negative":
        if effect.negated:
            return NO_BENEFIT if may_help and aspect == "effectiveness" else None
        return HARM if may_harm else None
    return None


def title_of(name: str) -> str:
    name = PLAINLY.get(name, name)
    return name[:1].upper() + name[1:]
