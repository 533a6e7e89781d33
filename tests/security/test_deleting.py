import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from annotation.errors import Refusal
from annotation.jobs.running import run_pending
from annotation.members.actions import find_invitation, invite
from annotation.models import Role, Study
from annotation.studies.actions import operator_of
from annotation.studies.deleting import delete_study, queue_purges, restore_study
from tests.making import add_review


def test_it_takes_the_name_closes_for_everyone_and_can_be_undone(manager, study, cai, client_of):
    add_review(manager)
    token, mia, coder = invite(manager, Role.CODER), client_of(manager), client_of(cai)
    address = reverse("delete_study", args=[study.pk])
    assert "type its name exactly" in mia.post(address, {"name": "Sleep"}).text
    assert "goes for good on" in mia.post(address, {"name": "Sleep aids"}, follow=True).text
    assert {each.get(study.get_absolute_url()).status_code for each in (mia, coder)} == {404}
    for attempt in (lambda: operator_of("sleep aids"), lambda: find_invitation(token)):
        with pytest.raises(Refusal):
            attempt()

    restore = reverse("restore_study", args=[study.pk])
    assert coder.post(restore).status_code == 400
    queue_purges()
    run_pending(study)
    assert mia.post(restore).url == study.get_absolute_url()
    assert coder.get(study.get_absolute_url()).status_code == 200
    assert study.reviews.count() == 1


def test_when_its_time_is_up_every_row_of_it_goes_and_no_other(manager, study, outsider, fill):
    def ours():
        models = [
            model for app in ("annotation", "scoring") for model in apps.get_app_config(app).get_models()
        ]
        return {model.__name__: count for model in models if (count := model.objects.count())}

    add_review(outsider)
    theirs = ours() | {"Study": 1, "SchemeVersion": 1, "Member": 1, "Event": outsider.study.events.count()}
    fill("anything")
    delete_study(manager, study.name)
    Study.objects.filter(pk=study.pk).update(kept_until=timezone.now())
    with pytest.raises(Refusal):
        restore_study(manager.user, study.pk)
    queue_purges()
    run_pending(study)
    connection.check_constraints()
    assert ours() == theirs
