import pytest
from django.core.management import call_command

from annotation.errors import Refusal
from annotation.imports.options import Options
from annotation.imports.starting import import_file
from annotation.models import Coding, Gold, Study
from tests.imports.files import jsonl, line, without_meta
from tests.making import clauses_of

TEXT = "It helps, but I itch."
SHEET = """review id,clause,Ana aspect,Ana polarity,Ben aspect,Ben polarity,Final aspect,Final polarity
1,"It helps,",efficacy,Pos,efficacy,pos.,overall,positive
1,but I itch.,Side effects,neg,Side effects,,overall,neg
"""


def doccano(first, second):
    return jsonl({"id": 1, "text": TEXT, "label": [[0, 8, first], [14, 20, second]], "Comments": []})


def imported(manager, content, kind="codings", **options):
    return import_file(manager, "ana.txt", [content.encode()], Options(kind, **options))


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [
        ("effectiveness-pos", "SIDE_EFFECT_NEG", {}),
        ("efficacy:pos", "side effects/negative", {"Efficacy": "effectiveness"}),
        (
            "EF",
            "ADR",
            {"EF": "effectiveness,polarity:positive", "ADR": {"aspect": "side_effects", "polarity": "neg"}},
        ),
    ],
)
def test_labels_are_mapped_onto_the_scheme(manager, first, second, labels):
    report = imported(manager, doccano(first, second), labels=labels)
    wanted = clauses_of("It helps, |but I itch.", "effectiveness positive", "side_effects negative")
    assert Coding.objects.get().clauses == wanted
    assert f"“{first if first in labels else 'pos'}” as" in " ".join(report.notes)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({}, "not in the scheme: “ADR”, “EF”"),
        ({"EF": "good", "ADR": ""}, "“good” does not name one label"),
        ({"EF": "cost", "ADR": "cost"}, r"No coding in the file can be used. A clause has no polarity \(1\)"),
    ],
)
def test_labels_that_do_not_fit_change_nothing(manager, study, labels, message):
    with pytest.raises(Refusal, match=message):
        imported(manager, doccano("EF", "ADR"), labels=labels)
    assert not study.reviews.exists()


def test_a_label_that_is_left_out_leaves_a_gap(manager):
    imported(manager, doccano("cost-pos", "DRUG"), labels={"DRUG": ""}, gaps="join")
    assert Coding.objects.get().clauses == clauses_of(TEXT, "cost positive")


def test_an_unfinished_coding_is_skipped_and_the_teams_decisions_are_no_coder(manager):
    report = imported(manager, SHEET, labels={"efficacy": "effectiveness"})
    assert [coding.coder.name for coding in Coding.objects.all()] == ["Ana"]
    assert report.skipped == {"A clause has no polarity, so only the review is kept": 1}
    imported(manager, SHEET, "gold")
    wanted = clauses_of("It helps, |but I itch.", "overall positive", "overall negative")
    assert without_meta(Gold.objects.get().clauses) == wanted


def test_a_gap_in_our_own_format_is_refused_unless_a_treatment_is_chosen(manager):
    gapped = line() | {"text": line()["text"] + " And so on, and so forth."}
    with pytest.raises(Refusal, match="are in no clause"):
        imported(manager, jsonl(gapped))
    assert imported(manager, jsonl(gapped), gaps="join").added == 1


@pytest.mark.django_db
def test_a_new_study_keeps_the_files_labels_unless_they_are_mapped(tmp_path):
    (path := tmp_path / "ana.jsonl").write_text(doccano("EF", "ADR"))
    call_command("import_codings", "Theirs", path)
    call_command(
        "import_codings", "Ours", path, "--map=EF=eff,pos", "--map=ADR=side_effects,neg", "--coder=Ben"
    )
    theirs, ours = (Study.objects.get(name=name).scheme for name in ("Theirs", "Ours"))
    assert [(question.name, question.values) for question in theirs.questions] == [("label", ["ADR", "EF"])]
    assert [question.name for question in ours.questions] == ["aspect", "polarity"]
    assert sorted(Coding.objects.values_list("coder__name", flat=True)) == ["Ben", "ana"]


def test_the_report_on_a_sheet_names_the_sheets_own_columns(manager):
    assert imported(manager, SHEET, "gold").notes[0] == "Text from “clause”; id from “review id”."
