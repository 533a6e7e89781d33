import csv

from django.urls import reverse

from annotation.exports.formats import export
from annotation.exports.snapshots import What, take
from annotation.members.actions import change_role
from annotation.models import Role


def test_it_says_who_changed_people_codebook_and_gold_and_who_exported(
    manager, study, cleo, fill, reword_codebook, client_of
):
    fill("zebrafish")
    reword_codebook("!")
    change_role(manager, cleo, Role.ADJUDICATOR)
    export(manager, take(study, What.GOLD), "csv")
    client, address = client_of(manager), reverse("audit_log", args=[study.pk])
    content = client.post(address).getvalue().decode("utf-8-sig")
    rows = {(row["who"], row["what"]): row["details"] for row in csv.DictReader(content.splitlines())}
    assert {
        ("ada", "decided a review"),
        ("mia", "edited the codebook"),
        ("mia", "exported gold"),
    } < rows.keys()
    assert "member: cleo" in rows["mia", "changed a role"]
    assert "zebrafish" not in content

    filtered = client.get(address, {"action": "changed a role", "member": manager.pk})
    assert [event.action for event in filtered.context["page"]] == ["changed a role"]
    assert "Nothing matches" in client.get(address, {"member": cleo.pk}).text
