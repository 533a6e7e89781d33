import csv

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from annotation.erasure.actions import erase
from annotation.errors import Conflict, Forbidden, Refusal
from annotation.jobs.running import run_pending
from scoring.evaluation.actions import evaluate
from scoring.evaluation.report import as_json
from scoring.induction.proposal import Proposal
from scoring.proposals import deciding, mining
from scoring.proposals.lexicon_views import export_lexicon, stored
from scoring.proposals.storing import store_proposals
from scoring.refining import versions
from scoring.rules.edits import Term
from scoring.rules.word_lists import read_word_list


def states(study):
    return {each.proposal.title.split()[-1]: each.state for each in deciding.listing(study)}


def drafted(study):
    return versions.draft_of(study).recipe.edits


def test_mining_never_reads_the_test_split(mine, study):
    assert mine().keys() == {"cardboard", "velvet"}
    assert not any("gravel" in entry.term for entry in stored(study)[0])
    assert "25 development reviews" in study.mined.get(miner="lexicon").about


def test_a_rejection_is_remembered_and_can_be_undone(mine, manager, study):
    ids = [mine()["velvet"].proposal.id]
    deciding.reject(manager, ids)
    assert mine()["velvet"].state == "rejected"
    deciding.reopen(manager, ids)
    assert states(study)["velvet"] == "open"


def test_a_proposal_is_accepted_while_it_is_in_the_draft(mine, manager, study):
    proposal = mine()["cardboard"].proposal
    deciding.accept(manager, [proposal.id])
    assert (drafted(study), states(study)["cardboard"]) == (proposal.edits, "accepted")
    with pytest.raises(Conflict):
        deciding.reject(manager, [proposal.id])
    versions.discard_draft(manager)
    assert states(study)["cardboard"] == "open"


def test_no_decision_touches_someones_own_edit(mine, manager, study):
    proposal = mine()["cardboard"].proposal
    own = Term(proposal.edits[0].term, 1)
    versions.add_to_draft(manager, [own])
    for decide in (deciding.accept, deciding.reopen):
        decide(manager, [proposal.id])
        assert drafted(study) == (own,)


def test_a_proposal_is_not_accepted_while_the_draft_has_another_edit_of_its_term(
    mine, manager, study, client_of
):
    proposal = mine()["cardboard"].proposal
    versions.add_to_draft(manager, [Term(proposal.edits[0].term, 1)])
    assert [each.state for each in deciding.find(study, [proposal.id])] == ["overruled"]
    url = reverse("proposals", args=[study.pk])
    assert "None is accepted" in client_of(manager).get(url, {"state": "accepted"}).text
    assert "The draft keeps its own edit" in client_of(manager).get(url, {"state": "overruled"}).text


def test_refusals(manager, cai, client_of, study):
    with pytest.raises(Refusal, match="no development reviews"):
        mining.mine(manager)
    with pytest.raises(Refusal, match="Labels come from"):
        mining.mine(manager, "tea leaves")
    with pytest.raises(Refusal, match="no induced lexicon"):
        export_lexicon(manager)
    with pytest.raises(Conflict):
        deciding.accept(manager, ["stale"])
    for action in (deciding.accept, deciding.reject, deciding.reopen, mining.mine):
        with pytest.raises(Forbidden):
            action(cai, "both")
    for page in ("proposals", "induced_lexicon", "top_proposals"):
        assert (
            client_of(manager).get(reverse(page, args=[study.pk]), {"count": "x", "state": "\0"}).status_code
            == 200
        )


def test_erasure_takes_what_was_mined_and_mines_again(mine, reviews, manager, study):
    deciding.reject(manager, [mine()["velvet"].proposal.id])
    erase(manager, reviews[0].pk)
    assert not deciding.listing(study) and stored(study) == ([], [])
    run_pending(study)
    assert states(study) == {"cardboard": "open", "velvet": "rejected"}


def test_only_clauses_that_are_shown_are_exposed(mine, manager, study, client_of):
    client, ids = client_of(manager), {"ids": mine()["cardboard"].proposal.id}
    client.get(reverse("proposals", args=[study.pk]))
    tallies = client.post(reverse("proposal_tallies", args=[study.pk]), ids).text
    assert "Fixes 12" in tallies and "Breaks 1" in tallies
    assert not manager.exposures.exists()
    assert "The box is cardboard." in client.post(reverse("preview_proposals", args=[study.pk]), ids).text
    assert manager.exposures.exists()


def test_the_exported_lexicon_can_be_loaded_as_a_word_list(mine, manager, study, client_of):
    mine()
    data = b"".join(client_of(manager).get(reverse("export_lexicon", args=[study.pk])).streaming_content)
    rows = {row["term"]: row for row in csv.DictReader(data.decode("utf-8-sig").splitlines())}
    assert [rows["velvet"][column] for column in ("class", "positive", "negative")] == ["positive", "12", "0"]
    priors = read_word_list(data).priors
    assert priors["cardboard"] < 0 < priors["velvet"]


def test_vote_switch_joins_the_comparison_table(mine, manager, study):
    mine()
    evaluation = evaluate(manager, "test")
    run_pending(study)
    evaluation.refresh_from_db()
    scorers = {each["name"]: each for each in as_json(evaluation)["scorers"]}
    assert {scorers[f"vote-switch-mined{end}"]["reviews"] for end in ("", "-tfidf", "-delta", "-mi")} == {10}
    answers = study.entrants.get(name="vote-switch-mined").answers.filter(review__split="test")
    assert sorted(each.clauses[0]["polarity"] for each in answers) == ["neutral"] * 9 + ["positive"]


def test_from_an_empty_page_to_a_draft(reviews, manager, study, page_of):
    def assert_accessible():
        result = Axe().run(page)
        assert not result.violations_count, result.generate_report()

    page = page_of(manager)
    page.goto(reverse("proposals", args=[study.pk]))
    page.get_by_role("button", name="Mine the reviews").click()
    expect(page.get_by_text("Waiting its turn").first).to_be_visible()
    run_pending(study)
    row = page.get_by_role("listitem").filter(has_text="cardboard").first
    expect(row).to_contain_text("Fixes 12", timeout=20_000)
    row.get_by_text("Show clauses").click()
    expect(row).to_contain_text("The box is cardboard.")
    row.get_by_role("button", name="Accept").press("Enter")
    expect(row.get_by_role("button", name="Undo")).to_be_focused()
    expect(page.get_by_text("The draft has 1 change.")).to_be_visible()
    assert_accessible()

    page.get_by_role("button", name="Preview together").click()
    expect(page.locator(".what-if")).to_contain_text("Lunch is velvet.")
    assert_accessible()
    page.get_by_role("button", name="Accept 1 into the draft").click()
    expect(page.get_by_text("All are decided")).to_be_visible()
    assert len(drafted(study)) == 2

    page.get_by_role("link", name="Induced lexicon").click()
    expect(page.get_by_role("rowheader", name="velvet", exact=True)).to_be_visible()
    assert_accessible()


def test_deciding_on_one_page_hides_nothing_from_the_next(manager, study, client_of):
    made = [Proposal(f"p{n}", f"Proposal {n}.", (Term("z" * n, -1),)) for n in range(1, 26)]
    store_proposals(study, "facts", made)
    client, address = client_of(manager), reverse("proposals", args=[study.pk])
    after = client.get(address, {"miner": "facts"}).context["next"]
    deciding.reject(manager, [each.id for each in made[:20]])
    rows = client.get(address, {"miner": "facts", "after": after}).context["rows"]
    assert [row["proposal"] for row in rows] == made[20:]
