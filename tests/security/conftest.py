import pytest
from msgspec.structs import replace

from annotation.gold import deciding
from annotation.gold.settling import work_on
from annotation.jobs.running import run_pending
from annotation.models import Split, Stage
from annotation.releases.making import make_release
from annotation.releases.options import Options
from annotation.schemes.actions import edit
from tests.imports.files import add_codings_file, add_review_file, line
from tests.making import clauses_of, code


@pytest.fixture
def fill(manager, adjudicator, cai):
    """Puts these words in a review's text and in all that people write about it, and works it through."""

    def with_words(words):
        study, marked = manager.study, f"The {words} was terrible |but I slept."
        study.test_percent = 0
        study.save()
        text = marked.replace("|", "")
        add_review_file(
            manager, f'id,review,note\n1,"{text}","{words}"\n1,"{text}",again\n2,"{text.upper()}",'
        )
        review = study.reviews.get(source_id="1")
        noted = [
            each | {"meta": {"note": words}} for each in clauses_of(marked, "cost positive", "cost negative")
        ]
        code(cai, review, noted)
        add_codings_file(manager, line("ana", marked=marked, id="1"))
        review.refresh_from_db()
        assert (review.stage, review.split) == (Stage.DISPUTED, Split.DEVELOPMENT)
        seen = deciding.standing(review, work_on([review.pk])[review.pk])
        deciding.decide(
            adjudicator, review.pk, noted, seen=seen, reason=words, example_spans=[(0, noted[0]["end"])]
        )
        add_codings_file(manager, line(marked="Kept |as it is.", id="kept"), as_gold=True)
        make_release(manager, "First", Options(text=True, raw_labels=True))
        run_pending(study)
        review.refresh_from_db()
        return review

    return with_words


@pytest.fixture
def reword_codebook(manager):
    def with_words(words):
        scheme = manager.study.scheme
        questions = [
            replace(
                question,
                title=question.title + words,
                guidance=words,
                labels=tuple(
                    replace(each, name=each.name + words, definition=words) for each in question.labels
                ),
            )
            for question in scheme.questions
        ]
        edit(manager, replace(scheme, guidance=words, questions=tuple(questions)), based_on=1, note=words)

    return with_words
