import pytest

from scoring.indirect.effects import Effect
from scoring.indirect.words import meaning_of
from scoring.patients.topics import topic_of


@pytest.mark.parametrize(
    ("mention", "labels", "topic"),
    [
        ("more nausea", "side_effects negative", "harm:nausea"),
        ("not less nausea", "side_effects negative", "harm:nausea"),
        ("not more nausea", "side_effects positive", "no-harm:nausea"),
        ("less nausea", "side_effects positive", None),
        ("more nausea", "side_effects neutral", None),
        ("more nausea", "condition negative", None),
        ("less pain", "effectiveness positive", "benefit:relief of pain"),
        ("not more pain", "effectiveness positive", "benefit:relief of pain"),
        ("not less pain", "effectiveness negative", "no-benefit:relief of pain"),
        ("less weight", "effectiveness positive", "benefit:decreased weight"),
        ("less weight", "side_effects negative", "harm:decreased weight"),
        ("not less weight", "effectiveness negative", "no-benefit:decreased weight"),
        ("not more weight", "side_effects positive", "no-harm:increased weight"),
        ("less sleep", "side_effects negative", "harm:insomnia"),
        ("less sleep", "effectiveness positive", None),
        ("more disease", "side_effects negative", None),
    ],
)
def test_what_a_mention_counts_as(mention, labels, topic):
    *negation, change, name = mention.split()
    effect = Effect(meaning_of(name).entity, "have", change, bool(negation), 0, 1, name, "")
    assert topic_of(effect, *labels.split()) == topic
