import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refusal
from annotation.files.cleaning import clean
from annotation.files.columns import Columns, guess_columns
from annotation.files.reviews import open_reviews, read_reviews, read_rows


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (
            "uniqueID,drugName,condition,review,rating,date,usefulCount\n7,A,Pain,Bad.,1,2-May-10,4",
            Columns(("review",), "uniqueID", "drugName", "condition", "rating", 10),
        ),
        (
            "Condition,Drug,DrugId,EaseofUse,Effectiveness,Reviews,Satisfaction,Sides\n"
            "Pain,A,12,5,4,Fine.,3,Sleepiness or a dry mouth may come with this one.",
            Columns(("Reviews",), None, "Drug", "Condition", "Satisfaction", 5),
        ),
        (
            ",urlDrugName,rating,sideEffects,condition,benefitsReview,sideEffectsReview,commentsReview\n"
            "9,a,2,Mild Side Effects,pain,some,none,daily",
            Columns(
                ("benefitsReview", "sideEffectsReview", "commentsReview"),
                *("Column 1", "urlDrugName", "condition", "rating", 10),
            ),
        ),
        (
            "medication,link,rating,reason,side_effects,comments\nA,https://example.org/a,1,Pain,rash,",
            Columns(("side_effects", "comments"), None, "medication", "reason", "rating", 5),
        ),
        (
            " DRUG NAME ;Rating (1-7);Review Text\nA;2;Fine.",
            Columns(("Review Text",), None, "DRUG NAME", None, "Rating (1-7)", 7),
        ),
        ("Who,How did it go?\nP1,It went well enough for me", Columns(("How did it go?",))),
        ("reviews,comment\n12,Fine.", Columns(("comment",))),
        (
            "review,stars\n" + "Bad.,1\n" * 300 + "Good.,9\n" * 9,
            Columns(("review",), rating="stars", rating_scale=10),
        ),
        ("review,stars\nBad.,3\nGood.,5\n,8", Columns(("review",), rating="stars", rating_scale=5)),
    ],
    ids=["Drugs.com", "WebMD", "Druglib", "AskaPatient", "typed", "survey", "count", "sorted", "totals"],
)
def test_columns_need_no_mapping(saved, content, columns):
    assert guess_columns(open_reviews(saved(content))) == columns


@pytest.mark.parametrize(
    ("scraped", "cleaned"),
    [
        ('"It&#039;s &quot;fine&quot; &amp;amp; cheap."', 'It\'s "fine" & cheap.'),
        ('"I said "no" to it"', 'I said "no" to it'),
        (" One.\r\r\n\r\r\n\r\r\nTwo,  three.\xa0\t\r\nFour ", "One.\n\nTwo, three.\nFour"),
        ("Iâ€™m fine", "I’m fine"),
        ("I\x92m fine, itÃ¢??s mild", "I’m fine, it’s mild"),
        ("<p>Very <b>bad</b><br/>rash</p>", "Very bad\nrash"),
        ("cafe\u0301\x00", "café"),
    ],
)
def test_scraped_text_is_cleaned(scraped, cleaned):
    assert clean(scraped) == cleaned


@pytest.mark.parametrize(
    "text", ['"Mild" means "awful"', "Love it <3, dose <a tablet but >2", "aches&notes; B&B", "👩‍⚕️ said ½"]
)
def test_what_the_writer_wrote_is_left_alone(text):
    assert clean(text) == text


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*'"&; \r\n\ta<>é\x92', "amp", "&quot;", "&#13;", "<br>", "Ã©"])).map("".join)
)
def test_clean_text_is_trimmed_and_stays_as_it_is(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned == cleaned.strip()
    assert "\r" not in cleaned


def test_several_text_columns_become_sections_and_other_columns_are_kept(saved):
    (review,) = read_reviews(saved("benefits,side effects,comments,Age\n💊 Sleep., ,Dear.,40"))
    assert review.text == "💊 Sleep.\n\nDear."
    assert review.sections == [
        {"name": "benefits", "start": 0, "end": 8},
        {"name": "comments", "start": 10, "end": 15},
    ]
    assert review.extra == {"Age": "40"}


@pytest.mark.parametrize(
    ("cell", "rating"), [("7", (7, 10)), ("7,5", (7.5, 10)), ("4 out of 5 stars", (4, 5))]
)
def test_a_rating_is_read_with_its_scale(saved, cell, rating):
    review, _ = read_reviews(saved(f"review;rating\nFine.;{cell}\nGood.;10"))
    assert (review.rating, review.rating_scale) == rating


@pytest.mark.parametrize("cell", ["n/a", "NaN", "-1", "11"])
def test_a_rating_off_its_scale_is_kept_as_written_with_a_note(saved, cell):
    (review,) = read_reviews(saved(f"review,rating (1-10)\nFine.,{cell}"))
    assert (review.rating, review.extra) == (None, {"rating as written": cell})
    assert review.notes


def test_a_scrap_of_web_page_is_not_a_condition(saved):
    (review,) = read_reviews(saved("condition,review\n3</span> users found this comment helpful.,Fine."))
    assert review.condition == ""
    assert review.notes


def test_a_row_without_a_review_comes_with_its_reason(saved):
    table = open_reviews(saved('id,review\n1,"""  """\nid,review\n2,#NAME?\n3,None'))
    *reasons, review = (read for _, read in read_rows(table, guess_columns(table)))
    assert reasons == [
        "No review text",
        "Repeats the column names",
        "A spreadsheet error stands where the text was",
    ]
    assert review.text == "None"


def test_text_that_arrives_with_offsets_is_kept_as_it_is(saved):
    line = {"text": ' "A &amp; B"\r\n', "coder": "c1", "clauses": [{"start": 2, "end": 3}]}
    (review,) = read_reviews(saved(json.dumps(line)))
    assert (review.text, review.coder, review.clauses) == tuple(line.values())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,drug\n1,A", "None of the columns"),
        ("review\nFine.\n" + "long " * 11_000, "Row 3: The review has 54,999 characters"),
        ('{"id": 1, "text": ["a"]}', "Line 1: “text” holds a list"),
        ('{"text": "a", "clauses": "all"}', "Line 1: “clauses” must be a list"),
    ],
    ids=["no text", "too long", "not text", "not clauses"],
)
def test_what_is_not_a_review_is_refused(saved, content, message):
    with pytest.raises(Refusal, match=message):
        list(read_reviews(saved(content)))
