import csv
import json

import krippendorff
import numpy as np
import pytest
from django.core.management import call_command

from annotation.agreement.figures import headline
from annotation.models import Batch
from tests.making import MIXED, add_member, add_review, clauses_of, code


def rows(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


@pytest.fixture
def coded(double_code):
    double_code("++", "--", "00", "0+")
    double_code("+-", "00", "--", batch=Batch(name="Plain", unassisted_percent=100))


def test_the_methods_paragraph_gives_assisted_and_unassisted_apart(get, coded):
    paragraph, table = get("agreement_download", "md").text.split("\n\n")
    assert "Each of 7 reviews was coded by 2 coders" in paragraph
    assert "In 4 reviews, coders started from a machine's suggested boundaries and aspect" in paragraph
    assert "In 3 reviews, coders started from automatically split sentences" in paragraph
    assert table.startswith("| Question | Statistic | All reviews | With suggestions | Without suggestions |")


def test_csv_json_and_the_headline_agree(get, study, coded):
    alpha = headline(study)["questions"]["polarity"]["alpha"]
    found = get("agreement_download", "json").json()["questions"]["polarity"]
    assert (found["alpha"]["value"], found["alpha"]["low"]) == (alpha.value, alpha.low)
    assert found["pairs"][0]["coders"] == ["cai", "cleo"]
    table = {
        (row["question"], row["statistic"], row["reviews"]): row
        for row in rows(get("agreement_download", "csv"))
    }
    assert float(table["Polarity", "Krippendorff's α, ordinal", "All reviews"]["value"]) == alpha.value


@pytest.mark.parametrize("suffix", ["md", "tex", "csv", "json"])
def test_reports_download_from_an_empty_study_but_not_for_coders(get, cai, adjudicator, suffix):
    assert [get("agreement_download", suffix, member=each).status_code for each in (adjudicator, cai)] == [
        200,
        403,
    ]


def test_users_words_stay_text_in_every_format(get, study, coded):
    version = study.scheme_version
    version.definition["questions"][0]["title"] = r"=R&D | 5% β≥ \bye"
    version.save()
    latex = get("agreement_download", "tex").text
    assert r"\textbf{=R\&D \textbar{} 5\% \ensuremath{\beta}\ensuremath{\ge} \textbackslash{}bye}" in latex
    assert latex.isascii()
    assert r"| =R\&D \| 5% β≥ \\bye |" in get("agreement_download", "md").text
    assert rows(get("agreement_download", "csv"))[0]["question"].startswith("'=")


def test_the_raw_matrix_reproduces_alpha_and_counts_as_seeing_the_labels(
    get, study, manager, adjudicator, coded, double_code, cai
):
    double_code("+0", coders=(cai, add_member(study, "dan")))
    assert get("agreement_matrix", member=adjudicator).status_code == 403
    matrix = rows(get("agreement_matrix", question="polarity", numbered="on"))
    data = [[float(row[coder] or "nan") for row in matrix] for coder in ("cai", "cleo", "dan")]
    alpha = krippendorff.alpha(np.array(data), level_of_measurement="ordinal")
    assert headline(study)["questions"]["polarity"]["alpha"].value == pytest.approx(alpha)
    assert manager.exposures.count() == 8
    assert "Review" not in str(matrix)


def test_the_raw_matrix_joins_to_an_export(get, study, coded, tmp_path):
    call_command("export", study.name, "--what", "codings", "-o", tmp_path / "codings.jsonl")
    exported = {
        (line["review_key"], clause["start"], line["coder"]): clause["polarity"]
        for line in map(json.loads, (tmp_path / "codings.jsonl").read_text().splitlines())
        for clause in line["clauses"]
    }
    assert exported == {
        (row["review_key"], int(row["start"]), coder): row[coder]
        for row in rows(get("agreement_matrix", question="polarity"))
        for coder in ("cai", "cleo")
    }


def test_the_paragraph_claims_no_interval_for_one_review_and_doubts_those_of_few(get, double_code):
    double_code("+-")
    paragraph = get("agreement_download", "md").text
    assert paragraph.startswith("One review was coded by 2 coders")
    assert "Confidence intervals" not in paragraph
    double_code("++")
    assert "likely to be too narrow" in get("agreement_download", "md").text


def test_the_paragraph_does_not_say_that_coders_split_locked_reviews(get, double_code):
    double_code("+-", "++", batch=Batch(name="Locked", boundaries_locked=True))
    assert "2 coders, who labelled its fixed clauses for" in get("agreement_download", "md").text


def test_the_paragraph_gives_unitizing_alpha_only_once_coders_split_differently(
    get, manager, double_code, cai, cleo
):
    double_code(*["++"] * 9, "+-")
    assert "Unitizing α, for" not in get("agreement_download", "md").text
    review = add_review(manager)
    code(cai, review, clauses_of(MIXED))
    code(cleo, review, clauses_of(review.text))
    assert "Unitizing α, for" in get("agreement_download", "md").text
