import pytest

from annotation import presets
from annotation.errors import Refusal
from annotation.imports.codings import import_codings_as_new_study
from annotation.imports.reports import skipped_csv
from annotation.models import Assignment, Batch, Coding, Gold, Member, Stage, Study
from tests.imports.files import add_codings_file, add_review_file, codings_reading, jsonl, line, without_meta
from tests.making import MIXED, add_review, clauses_of, code

OTHER = ("cost positive", "dosage negative")


def new_study(*lines):
    return import_codings_as_new_study("Imported", codings_reading(jsonl(*lines))).study


def labelled(text="Fine.", **answers):
    return {"text": text, "clauses": [{"start": 0, "end": len(text), **answers}]}


def test_one_coding_is_not_gold_and_a_second_like_it_is(manager, study):
    add_codings_file(manager, line("ana"))
    review = study.reviews.get()
    assert (review.stage, review.assisted) == (Stage.CODING, None)
    assert review.batch.method == Batch.Method.CODED_ELSEWHERE
    add_codings_file(manager, line("ben"))
    assert study.reviews.get().gold.method == Gold.Method.UNANIMOUS


def test_imported_coders_have_no_account(manager, study):
    add_codings_file(
        manager, line("ana"), line("ANA", marked="Bad."), labelled(aspect="cost", polarity="neutral")
    )
    imported = study.members.filter(kind=Member.Kind.IMPORTED)
    assert set(imported.values_list("name", "user")) == {("ana", None), ("codings", None)}


@pytest.mark.parametrize("as_gold", [False, True])
def test_the_same_file_again_adds_nothing(manager, as_gold):
    lines = line("ana"), line("ben"), line("ana", marked="Bad.")
    add_codings_file(manager, *lines, as_gold=as_gold)
    before = Coding.objects.count(), Gold.objects.count(), Batch.objects.count()
    assert add_codings_file(manager, *lines, as_gold=as_gold).summary.startswith("Nothing was added")
    assert (Coding.objects.count(), Gold.objects.count(), Batch.objects.count()) == before


def test_whoever_downloads_skipped_codings_is_not_asked_to_code_them(manager):
    add_codings_file(manager, line("ana"))
    report = add_codings_file(manager, line("ana"), {"text": "Not coded yet.", "clauses": []})
    manager.exposures.all().delete()  # as for a manager who did not upload it
    skipped_csv(manager, report)
    assert manager.exposures.get().text_key == Coding.objects.get().review.text_key


def test_a_changed_coding_is_a_new_revision(manager):
    add_codings_file(manager, line("ana"))
    report = add_codings_file(manager, line("ana", *OTHER))
    assert Assignment.objects.get().latest.revision == 2
    assert "Earlier versions replaced, and kept in the history: 1." in report.notes


def test_gold_is_taken_as_it_is_and_earlier_gold_is_kept(manager, study):
    add_codings_file(manager, line(), as_gold=True)
    add_codings_file(manager, line("ana", *OTHER), as_gold=True)
    review = study.reviews.get()
    assert review.gold.method == Gold.Method.IMPORTED
    assert without_meta(review.gold.clauses) == clauses_of(MIXED, *OTHER)
    assert (review.decisions.count(), review.codings.count()) == (2, 0)


def test_a_coding_finds_its_review_by_text_and_by_id_where_it_has_one(manager, study):
    add_review_file(manager, "id,drug,review\n1,A,Bad.\n2,B,Bad.\n,C,Good.")
    add_codings_file(
        manager,
        line("ana", marked="Bad.", id="2"),
        line("ben", marked="Bad."),
        line("cy", marked="Bad.", drug="b"),
        line("dee", marked="Bad.", id="3"),
        line("eve", marked="Good.", id="4"),
    )
    assert dict(Coding.objects.values_list("coder__name", "review__source_id")) == {
        "ana": "2",
        "ben": "1",
        "cy": "2",
        "dee": "3",
        "eve": "",
    }


def test_reviews_that_one_coder_tells_apart_stay_apart(manager, study):
    add_review_file(manager, "review\nBad.")
    lines = [line("ana", marked="Bad.", id=id) for id in "12"] + [
        line("ben", marked="Bad.", id=id) for id in "21"
    ]
    add_codings_file(manager, *lines)
    assert [review.codings.count() for review in study.reviews.all()] == [2, 2]
    assert add_codings_file(manager, *lines).added == 0


def test_labels_may_be_spelt_as_the_screen_shows_them(manager):
    add_codings_file(manager, labelled(Aspect="Side effects", polarity="NEGATIVE"))
    assert Coding.objects.get().clauses == clauses_of("Fine.", "side_effects negative")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (line("ben", "price neutral", "cost neutral"), "Line 2: Clause 1 has the aspect “price”"),
        (labelled(aspect="cost"), "Line 2: Clause 1 has no polarity"),
        (line("ana", *OTHER), "Line 2: .* is also in line 1, with other labels"),
    ],
)
def test_a_bad_line_changes_nothing(manager, study, bad, message):
    with pytest.raises(Refusal, match=message):
        add_codings_file(manager, line("ana"), bad)
    assert (study.reviews.count(), study.members.count(), study.imports.count()) == (0, 1, 0)


def test_a_line_without_clauses_adds_its_review_and_is_reported(manager, study):
    report = add_codings_file(manager, line(), {"text": "Not coded yet."})
    assert report.skipped == {"No clauses, so only the review is kept": 1}
    assert study.reviews.count() == 2


def test_a_member_is_never_their_own_second_coder(manager, cai):
    review = add_review(manager)
    code(cai, review, clauses_of(MIXED))
    report = add_codings_file(manager, line("cai"), line("Cai", marked="Bad."))
    assert (report.added, review.codings.count()) == (1, 1)
    assert cai.exposures.get().text_key == cai.study.reviews.get(text="Bad.").text_key


def test_the_uploader_has_seen_the_labels(manager):
    add_codings_file(manager, line())
    assert manager.exposures.count() == 1


def test_a_new_study_takes_the_default_questions_where_they_match(db):
    assert new_study(line()).scheme == presets.DEFAULT


def test_a_new_study_takes_other_questions_from_the_file(db):
    scheme = new_study(
        labelled(polarity="Positive", aspect="taste", topics=["b", "a"], grade=10),
        labelled("Bad.", polarity="negative", aspect="cost", topics="a", grade=9),
    ).scheme
    assert scheme.questions[0] == presets.POLARITY
    assert [(each.name, each.kind, each.values, each.machine) for each in scheme.questions[1:]] == [
        ("aspect", "nominal", ["cost", "taste"], None),
        ("topics", "several", ["a", "b"], None),
        ("grade", "nominal", ["9", "10"], None),
    ]
    keys = [label.key for question in scheme.questions for label in question.labels]
    assert len(set(keys)) == len(keys)


def test_a_refused_file_makes_no_study(db):
    with pytest.raises(Refusal, match="Line 2"):
        new_study(line(), labelled(aspect="cost"))
    assert not Study.objects.exists()
