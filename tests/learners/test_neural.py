import json

import numpy as np
import pytest
from msgspec.structs import replace

from annotation.errors import Refusal
from annotation.files.reviews import Record
from scoring.learners.gold_files import parsed_gold
from scoring.learners.model import Model, train

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("one_thread")

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def encoder(monkeypatch):
    """Two layers are tuned, so that there are lower ones too."""
    from scoring.learners.neural import encoder

    monkeypatch.setattr(encoder, "TUNED_WEIGHTS", 4e6)
    return encoder.Encoder(SMALLEST)


def test_the_encoder_alone_learns_both_kinds_of_question_and_survives_storage(
    encoder, gold, categorised, monkeypatch
):
    monkeypatch.setattr("scoring.learners.neural.method.LINEAR_SHARE", 0)
    monkeypatch.setattr("scoring.learners.neural.tuning.RATE", 5e-3)
    reviews = [
        replace(one, clauses=list(map(dict.__or__, one.clauses, other.clauses)))
        for one, other in zip(gold[:20], categorised, strict=False)
    ] + gold[20:22]  # these two do not answer every question
    model = train("neural", reviews, encoder=SMALLEST)
    scores = model.score_all(reviews[:20])
    pairs = [
        pair for r, own in zip(reviews, scores, strict=False) for pair in zip(r.clauses, own, strict=True)
    ]
    for question in ("aspect", "polarity", "category"):
        assert (
            np.mean([set(clause[question]) == set(score.labels[question]) for clause, score in pairs]) > 0.8
        )
    assert any(values.any() for name, values in model.fit.arrays.items() if ".up." in name)

    assert Model.from_bytes(model.to_bytes()).score_all(reviews[:20]) == scores
    stale = Model("neural", model.options, model.task, replace(model.fit, facts={"encoder": "another"}))
    with pytest.raises(Refusal, match="has changed since"):
        stale.score_all(reviews[:1])


def test_the_two_parts_give_what_the_whole_encoder_gives(encoder, gold):
    from transformers import AutoModel, AutoTokenizer

    passages = [passage for review in gold[:2] for passage in encoder.passages(review)]
    whole, tokenizer = AutoModel.from_pretrained(SMALLEST), AutoTokenizer.from_pretrained(SMALLEST)
    expected = torch.cat([each.pooling @ whole(each.tokens[None])[0][0] for each in passages])
    assert len(encoder.upper) == 2
    assert torch.allclose(encoder.clauses(encoder.read(passages)), expected, atol=0.01)
    second = passages[0].tokens[passages[0].pooling[1] > 0]
    assert tokenizer.decode(second) == "somnivex has me out in twenty minutes,"


def test_every_clause_of_a_very_long_review_is_read(encoder):
    sentences = ["It keeps me calm. "] * 150 + ["sick and " * 400 + "tired. ", "[SEP] Fine."]
    starts = np.cumsum([0, *map(len, sentences)]).tolist()
    clauses = [
        {"start": a, "end": a + len(s.strip()), "q": "a"} for a, s in zip(starts, sentences, strict=False)
    ]
    passages = encoder.passages(*parsed_gold([Record("".join(sentences), drug="x " * 900, clauses=clauses)]))
    assert max(len(each.tokens) for each in passages) == 512
    assert torch.allclose(torch.cat([each.pooling.sum(1) for each in passages]), torch.ones(152))


def test_weights_that_could_run_code_are_refused(gold, tmp_path):
    from transformers import AutoTokenizer

    AutoTokenizer.from_pretrained(SMALLEST).save_pretrained(tmp_path)
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(Refusal, match="with safetensors weights"):
        train("neural", gold, encoder=str(tmp_path))
