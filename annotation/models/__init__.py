from annotation.models.codings import Assignment, Coding, Exposure, Suggestion
from annotation.models.gold import Gold
from annotation.models.jobs import Job
from annotation.models.reviews import Batch, Review, Split, Stage
from annotation.models.studies import Event, Invitation, Member, Policy, Role, SchemeVersion, Study

__all__ = [
    "Assignment",
    "Batch",
    "Coding",
    "Event",
    "Exposure",
    "Gold",
    "Invitation",
    "Job",
    "Member",
    "Policy",
    "Review",
    "Role",
    "SchemeVersion",
    "Split",
    "Stage",
    "Study",
    "Suggestion",
]
