from annotation.models.codings import Assignment, Coding, Exposure, Suggestion
from annotation.models.erasures import Erasure
from annotation.models.figures import KeptFigures
from annotation.models.gold import Dispute, Example, Gold, Reopening
from annotation.models.imports import Import, SkippedRow
from annotation.models.jobs import Job
from annotation.models.releases import Release, ReleaseFile
from annotation.models.reviews import Batch, Review, Split, Stage
from annotation.models.search import SearchBlock
from annotation.models.studies import Event, Invitation, Member, Policy, Role, SchemeVersion, Study
from annotation.models.training import Mark, Round

__all__ = [
    "Assignment",
    "Batch",
    "Coding",
    "Dispute",
    "Erasure",
    "Event",
    "Example",
    "Exposure",
    "Gold",
    "Import",
    "Invitation",
    "Job",
    "KeptFigures",
    "Mark",
    "Member",
    "Policy",
    "Release",
    "ReleaseFile",
    "Reopening",
    "Review",
    "Role",
    "Round",
    "SchemeVersion",
    "SearchBlock",
    "SkippedRow",
    "Split",
    "Stage",
    "Study",
    "Suggestion",
]
