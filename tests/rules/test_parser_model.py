"""Fetching the parser's model. The download itself is a stand-in: these tests use no network."""

from pathlib import Path

import pytest

from annotation.errors import Refusal
from scoring.language import parser

FOLDER = f"{parser.MODEL}-{parser.VERSION}"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv(parser.SETTING, raising=False)
    monkeypatch.setattr(parser, "user_cache_path", lambda name: tmp_path)
    return tmp_path


@pytest.fixture
def download(monkeypatch):
    """Unpacks a made-up model, then does what the test says."""

    def arrange(then):
        async def stand_in(scratch):
            model = scratch / "package" / "site-packages" / parser.MODEL / FOLDER
            model.mkdir(parents=True)
            (model / "meta.json").write_text("ours")
            then()

        monkeypatch.setattr(parser, "_download", stand_in)

    return arrange


def test_the_model_is_fetched_once(cache, download):
    downloads = []
    download(lambda: downloads.append(1))
    assert parser.ensure_model() == parser.ensure_model() == str(cache / FOLDER)
    assert downloads == [1]
    assert [path.name for path in cache.iterdir()] == [FOLDER]


def test_a_broken_download_is_refused_and_leaves_nothing(cache, download):
    def disconnect():
        raise OSError("connection\nreset")

    download(disconnect)
    with pytest.raises(Refusal, match=r"connection reset.*DRUGREVIEWS_PARSER"):
        parser.ensure_model()
    assert not list(cache.iterdir())


def test_another_process_may_finish_first(cache, download):
    def other_process():
        (cache / FOLDER).mkdir()
        (cache / FOLDER / "meta.json").write_text("theirs")

    download(other_process)
    assert Path(parser.ensure_model(), "meta.json").read_text() == "theirs"


def test_the_setting_names_another_model(cache, monkeypatch):
    monkeypatch.setenv(parser.SETTING, str(cache / "missing"))
    assert parser.ensure_model() == str(cache / "missing")
    with pytest.raises(Refusal, match="missing"):
        parser.load.__wrapped__()
