"""Setting up training, and moving coders through it."""

from django.db import transaction
from django.db.models import Exists, OuterRef

from annotation.coding.claims import release
from annotation.coding.turns import take_turn
from annotation.errors import Refusal
from annotation.models import Assignment, Member, Role
from annotation.training import rounds


@transaction.atomic
def set_up(actor: Member, *, training_reviews: int, pass_percent: int, check_percent: int) -> None:
    """Turning training on does not stop coders who are already at work."""
    actor.require(Role.MANAGER)
    take_turn(actor)
    study = actor.study
    turned_on = training_reviews and not study.training_reviews
    if (turned_on or (check_percent and not study.check_percent)) and not rounds.usable_gold(study).exists():
        raise Refusal("Training and checks use gold reviews, and this study has none ready yet.")
    if turned_on:
        at_work = Exists(Assignment.objects.counted().filter(coder=OuterRef("pk")))
        study.members.filter(at_work).update(trained=True)
    if not training_reviews:
        release(Assignment.objects.filter(coder__study=study, purpose=Assignment.Purpose.TRAINING))
    study.training_reviews, study.pass_percent = training_reviews, pass_percent
    study.check_percent = check_percent
    study.save(update_fields=["training_reviews", "pass_percent", "check_percent"])
    actor.log("set up training", reviews=training_reviews, pass_mark=pass_percent, checks=check_percent)


@transaction.atomic
def try_again(coder: Member) -> None:
    coder.require(Role.CODER)
    take_turn(coder)
    if coder.in_training and not coder.rounds.filter(passed=None).exists() and not rounds.start_round(coder):
        raise Refusal("There are no gold reviews left to train on. Tell the study's manager.")


@transaction.atomic
def excuse(actor: Member, coder: Member) -> None:
    """Lets a coder start real work without passing."""
    _set_trained(actor, coder, True)
    release(coder.assignments.filter(purpose=Assignment.Purpose.TRAINING))
    actor.log("excused a coder from training", member=coder.pk)


@transaction.atomic
def retrain(actor: Member, coder: Member) -> None:
    """Sends a coder to a new round, once they have finished the reviews that they hold."""
    _set_trained(actor, coder, False)
    if not coder.in_training:
        raise Refusal("Only coders are trained, and only while training is turned on.")
    if not coder.rounds.filter(passed=None).exists() and not rounds.start_round(coder):
        raise Refusal(f"{coder.name} has coded or seen every gold review, so there is nothing to train on.")
    actor.log("sent a coder to training", member=coder.pk)


def _set_trained(actor: Member, coder: Member, trained: bool) -> None:
    actor.require(Role.MANAGER)
    take_turn(actor)
    coder.trained = trained
    coder.save(update_fields=["trained"])
