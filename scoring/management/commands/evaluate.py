import json
from argparse import ArgumentParser
from typing import Any

from annotation.errors import Refusal
from annotation.jobs.running import finish
from annotation.management.base import DatabaseCommand
from annotation.models import Job, Member, Split
from annotation.studies.actions import operator_of
from scoring.evaluation import tables
from scoring.evaluation.actions import evaluate
from scoring.evaluation.report import as_json, scheme_of
from scoring.evaluation.waiting import job_of
from scoring.learning.actions import needing_training, train


class Command(DatabaseCommand):
    help = "Compares scorers with a study's gold. Evaluations on the test split are counted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY")
        parser.add_argument(
            "--scorer",
            metavar="NAME",
            action="append",
            default=[],
            help="rules, paper, vader, a version such as v2, an upload, or a learner, "
            "which is trained if need be; all that the study has by default",
        )
        parser.add_argument("--split", choices=Split.values, default=Split.DEVELOPMENT)
        parser.add_argument("--json", action="store_true", help="every figure, unrounded")

    def handle(self, *args: Any, **options: Any) -> None:
        operator = operator_of(options["study"])
        study = operator.study
        # A model may still be training. Only gold needs parsing, and the evaluation sees to that.
        finish(study.jobs.exclude(kind__in=["prepare", "suggest"]))
        for learner in needing_training(study, options["scorer"]):
            self.train(operator, learner)
        evaluation = evaluate(operator, options["split"], options["scorer"])
        finish(study.jobs.filter(kind="evaluate"))
        evaluation.refresh_from_db()
        if not evaluation.finished:
            job = job_of(study, "evaluate")
            raise Refusal(f"The evaluation was not finished. {(job and job.error) or 'It was cancelled.'}")
        report, scheme = as_json(evaluation), scheme_of(evaluation)
        if options["json"]:
            self.stdout.write(json.dumps(report, ensure_ascii=False, indent=2))
            return
        shown = [*tables.comparison(report, scheme), *tables.paired_tests(report, scheme)]
        self.stdout.write(tables.as_text(shown, report["notes"]))

    def train(self, operator: Member, learner: str) -> None:
        job = train(operator, learner)
        self.stderr.write(f"Training “{learner}” on the development gold.", style_func=str)
        finish(operator.study.jobs.filter(pk=job.pk))
        job.refresh_from_db()
        if job.state != Job.State.DONE:
            raise Refusal(f"“{learner}” was not trained. {job.error or 'It was cancelled.'}")
