from annotation.models.codings import Assignment, Coding, Exposure, Suggestion
from annotation.models.gold import Gold
from annotation.models.imports import Import, SkippedRow
from annotation.models.jobs import Job
from annotation.models.releases import Release, ReleaseFile
from annotation.models.reviews import Batch, Review, Split, Stage
from annotation.models.studies import Event, Invitation, Member, Policy, Role, SchemeVersion, Study

__all__ = [
    "Assignment",
    "Batch",
    "Coding",
    "Event",
    "Exposure",
    "Gold",
    "Import",
    "Invitation",
    "Job",
    "Member",
    "Policy",
    "Release",
    "ReleaseFile",
    "Review",
    "Role",
    "SchemeVersion",
    "SkippedRow",
    "Split",
    "Stage",
    "Study",
    "Suggestion",
]
