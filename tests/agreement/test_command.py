import json
from io import StringIO

import pytest
from django.core.management import call_command

from annotation.errors import Refusal
from tests.making import MIXED, clauses_of
from tests.site import new_site

TABLE = "unit,coder,mood\n1,a,glad\n1,b,glad\n2,a,sad\n2,b,sad\n3,a,sad\n3,b,glad\n4,a,glad\n4,b,glad\n"
STATISTICS = ("percent", "cohen_kappa", "fleiss_kappa", "alpha", "ac1")


@pytest.fixture
def run(tmp_path):
    """Runs the command on files with these contents. The test has no database, so neither has the command."""

    def run(*contents, options=("--json",), suffix="csv"):
        paths = [tmp_path / f"coder{number}.{suffix}" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content)
        out, run.notes = StringIO(), StringIO()
        call_command("agreement", *paths, *options, stdout=out, stderr=run.notes)
        return (
            json.loads(out.getvalue(), parse_constant=pytest.fail) if "--json" in options else out.getvalue()
        )

    return run


def table(*units):
    rows = [
        f"{unit},c{coder},{label}" for unit, labels in enumerate(units) for coder, label in enumerate(labels)
    ]
    return "\n".join(["unit,coder,q", *rows])


def values(report, question="q"):
    return [report["questions"][question][name]["value"] for name in STATISTICS]


def line(marked, *labels, **fields):
    return (
        json.dumps({"text": marked.replace("|", ""), "clauses": clauses_of(marked, *labels), **fields}) + "\n"
    )


def test_a_table_gives_each_statistic_with_its_n_and_interval(run):
    report = run(TABLE)
    assert values(report, "mood") == pytest.approx([0.75, 0.5, 7 / 15, 8 / 15, 9 / 17])
    alpha = report["questions"]["mood"]["alpha"]
    assert alpha["n"] == 4
    assert alpha["low"] < alpha["value"] < alpha["high"]


def test_the_real_command_prints_json_and_makes_no_database(tmp_path):
    (path := tmp_path / "table.csv").write_text(TABLE)
    with new_site(tmp_path / "home") as site:
        assert json.loads(site.run("agreement", path, "--json").stdout)["units"] == 4
        refused = site.run("agreement", tmp_path / "absent.csv", check=False)
    assert (refused.returncode, refused.stderr.count("\n"), refused.stderr.count("absent.csv")) == (1, 1, 1)
    assert not list(tmp_path.glob("home/*.sqlite3"))


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.replace(",", ";"),
        TABLE.replace("unit,coder", "Unit ID,Rater"),
        TABLE.replace("1,b,glad", "1.0, B ,Ｇlad. "),
        "Pilot round\n\n" + TABLE + "\n,,\n",
        TABLE + TABLE,
        "\n".join(["unit,coder,mood", *reversed(TABLE.split()[1:])]),
        TABLE.replace("\n", ",hm\n").replace("mood,hm", "mood,notes"),
    ],
)
def test_a_table_as_people_save_it_gives_the_same_figures(run, saved):
    assert run(saved)["questions"]["mood"]["alpha"] == run(TABLE)["questions"]["mood"]["alpha"]


def test_tables_with_no_coder_column_are_by_their_files(run):
    report = run("unit,q\n1,x\n2,y\n", "unit,q\n2,y\n1,x\n")
    assert report["questions"]["q"]["pairs"][0]["coders"] == ["coder0", "coder1"]
    assert values(report) == [1] * 5


def test_a_review_column_makes_the_interval_resample_reviews(run):
    rows = [
        f"{r},{u},{c},{pair[c]}"
        for r, pair in enumerate(["xx", "xy", "yy"])
        for u in range(30)
        for c in (0, 1)
    ]
    report = run("\n".join(["review,unit,coder,q", *rows]))
    assert (report["reviews"], report["units"], report["questions"]["q"]["percent"]["high"]) == (3, 90, 1)


def test_one_label_for_everything_is_null_and_explained(run):
    assert values(run(table("pp", "pp"))) == [1, None, None, None, None]
    assert "Everyone used one label" in run(table("pp", "pp"), options=())


@pytest.mark.parametrize("missing", ["", "NA", "–", "#N/A"])
def test_a_missing_label_is_no_label(run, missing):
    assert values(run(table(["p", "p", missing], "ppp", ["n", missing, "n"]))) == [1] * 5


def test_a_question_that_nobody_answered_has_no_overlap(run):
    assert values(run(table(["NA", "NA"], ["NA", "NA"]))) == [None] * 5


def test_alpha_of_zero_at_high_raw_agreement_is_explained(run):
    printed = run(table(*["pp"] * 19, "pn"), options=())
    assert "95.0%" in printed
    assert "one label is so common" in printed


def test_coders_who_share_no_review_have_no_overlap(run):
    files = line("Good."), line("Bad.")
    assert values(run(*files, suffix="jsonl"), "aspect") == [None] * 5
    assert "No overlap" in run(*files, suffix="jsonl", options=())


def test_numbers_are_ordered_as_numbers_however_they_are_spelt(run):
    def alpha(*units):
        return run(table(*units), options=("--json", "--level", "ordinal"))["questions"]["q"]["alpha"]

    assert alpha(["2.5", '"2,5"'], ["9", "10"], ["10.0", "10"], ["9", "."]) == alpha(
        "11", "23", "33", ["2", ""]
    )


@pytest.mark.parametrize("spelt", [['"2,5"', "1.200"], ["2.5", '"1,200"'], ["2.5", "1 200"]])
def test_a_columns_decimal_mark_tells_its_thousands_mark(run, spelt):
    assert list(run(table(spelt))["questions"]["q"]["labels"]) == ["2.5", "1200"]


def test_polarity_is_ordered_and_other_words_stay_nominal(run):
    first = line("A. |B. |C.", "cost negative", "cost neutral", "dosage positive")
    second = line("A. |B. |C.", "cost neutral", "cost neutral", "dosage Positive")
    found = run(first, second, suffix="jsonl", options=("--json", "--level", "interval"))["questions"]
    assert found["polarity"]["alpha"]["value"] == pytest.approx(12 / 17)
    assert found["aspect"]["level"] == "nominal"
    assert "“aspect” is nominal" in run.notes.getvalue()


def test_codings_match_by_text_and_by_id_where_given(run):
    first = line(MIXED, id="r1") + line("Fine.", id="r2") + line("Fine.", id="r3")
    second = line(MIXED) + line("Fine.", id="r3") + line("Fine!", id="r2")
    assert run(first, second, suffix="jsonl")["reviews"] == 2
    assert "Left out 2 of 4 reviews" in run.notes.getvalue()


def test_several_choices_have_figures_for_each_label(run):
    def chose(*labels):
        return json.dumps({"text": "Rash", "clauses": [{"start": 0, "end": 4, "q": labels}]})

    found = run(chose("a"), chose("b", "a"), suffix="jsonl")["questions"]["q"]
    assert [found["labels"][label]["specific"]["value"] for label in "ab"] == [1, 0]
    assert run(chose("a"), suffix="jsonl")["questions"]["q"]["alpha_masi"]["reason"] == "no overlap"


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        (["drug,review\nA,Fine\n"], (), "needs either “clauses”"),
        ([TABLE + "4,b,sad\n"], (), "Row 10: “b” has already given unit “4” another “mood”"),
        ([TABLE + "5,,sad\n"], (), "Row 10: “coder” is empty"),
        (["unit,coder\n1,a\n"], (), "no labels"),
        (["unit,ann,bob\n1,x,x\n"], (), "a row for each unit and coder"),
        ([TABLE], ("--level", "ordinal"), "“mood” has “glad”"),
        ([table(["-1", "1"])], ("--level", "ratio"), "zero or more"),
        ([table(*([n, n] for n in range(2001)))], (), "limit is 2,000"),
        ([TABLE, line("Fine.")], (), "not both"),
        ([line("Fine.") + line("Fine.", "cost neutral")], (), "Line 2: “coder0” has already coded"),
        (
            [line("Fine.", id="1") + line("Fine.", id="2"), line("Fine.")],
            (),
            "Several reviews have this text",
        ),
    ],
)
def test_what_cannot_be_measured_is_refused_with_its_cause(run, files, options, cause):
    with pytest.raises(Refusal, match=cause):
        run(*files, options=options, suffix="txt")
