"""A study that has one of everything that an address can name."""

from annotation.imports.options import Options
from annotation.imports.starting import import_file
from annotation.members.actions import invite
from annotation.models import Job, Role
from annotation.releases.making import make_release
from annotation.releases.options import Options as ReleaseOptions
from scoring.models.disagreements import Disagreement
from scoring.models.evaluation import Entrant
from scoring.refining import versions
from scoring.rules.edits import Term
from tests.evaluation.making import add_gold
from tests.making import MIXED, add_member, add_review, clauses_of, code


def furnish(manager, count=1):
    """Adds `count` of everything, with no parser, and returns the last ids by their names in addresses."""
    study = manager.study
    for _ in range(count):
        number = study.releases.count()
        coders = [add_member(study, f"{name}-{study.pk}-{number}") for name in ("cai", "cleo")]
        disputed = add_review(manager, source_id=f"disputed {number}")
        code(coders[0], disputed, clauses_of(MIXED))
        code(coders[1], disputed, clauses_of(MIXED, "overall positive", "overall negative"))
        code(
            manager, add_review(manager, f"My own, number {number}."), clauses_of(f"My own, number {number}.")
        )
        gold = add_gold(manager, coders, source_id=f"gold {number}")
        disagreement = Disagreement.objects.create(
            study=study,
            review=gold,
            gold=gold.gold,
            start=0,
            end=15,
            expected="positive",
            predicted="neutral",
        )
        invite(manager, Role.CODER)
        versions.add_to_draft(manager, [Term("zonked", -1 / (number + 1))])
        versions.publish(manager, "An edit")
        report = import_file(manager, "reviews.csv", [f"text\nImported {number}.\n".encode()], Options())
        ids = {
            "study_id": study.pk,
            "member_id": coders[0].pk,
            "invitation_id": study.invitations.latest("pk").pk,
            "number": 1,
            "import_id": report.pk,
            "review_id": disputed.pk,
            "batch_id": disputed.batch_id,
            "task_id": coders[0].assignments.earliest("pk").pk,
            "release_id": make_release(manager, f"v{number}", ReleaseOptions(), override="A pilot").pk,
            "disagreement_id": disagreement.pk,
            "evaluation_id": study.evaluations.create(split="development", by=manager, scorers=["rules"]).pk,
            "predictions_id": study.entrants.create(name=f"m{number}", kind=Entrant.Kind.UPLOADED).pk,
            "job_id": Job.objects.create(study=study, kind="prepare", state=Job.State.DONE).pk,
        }
    return ids
