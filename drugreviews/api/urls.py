from django.urls import include, path, re_path

from drugreviews.api import pages
from drugreviews.api.errors import unknown_route
from drugreviews.api.operations import resource
from drugreviews.api.resources import (
    adjudication,
    agreement,
    batches,
    coding,
    exports,
    jobs,
    members,
    releases,
    reviews,
    scheme,
    studies,
)

OF_A_STUDY = [
    resource("", get=studies.get_study, patch=studies.change_study, delete=studies.delete_study),
    resource("restore/", post=studies.restore_study),
    resource("progress/", get=studies.get_progress),
    resource("members/", get=members.list_members),
    resource("members/<int:member_id>/", patch=members.change_role, delete=members.remove_member),
    resource("invitations/", get=members.list_invitations, post=members.invite),
    resource("invitations/<int:invitation_id>/", delete=members.revoke_invitation),
    resource("scheme/", get=scheme.get_scheme, put=scheme.edit_scheme),
    resource("scheme/<int:number>/", get=scheme.get_scheme_version),
    resource("reviews/", get=reviews.list_reviews),
    resource("reviews/<int:review_id>/", get=reviews.get_review, delete=reviews.erase_review),
    resource("reviews/<int:review_id>/reveal/", post=reviews.reveal_review),
    resource("batches/", get=batches.list_batches, post=batches.draw_batch),
    resource("batches/<int:batch_id>/", get=batches.get_batch, patch=batches.change_batch),
    resource("batches/<int:batch_id>/share/", post=batches.share_batch),
    resource("batches/<int:batch_id>/close/", post=batches.close_batch),
    resource("tasks/next/", post=coding.next_task),
    resource("tasks/<int:task_id>/submit/", post=coding.submit),
    resource("tasks/<int:task_id>/skip/", post=coding.skip),
    resource("tasks/", get=coding.list_tasks),
    resource("agreement/", get=agreement.get_agreement),
    resource("disputes/", get=adjudication.list_disputes),
    resource("adjudication/<int:review_id>/", get=adjudication.get_case),
    resource("adjudication/<int:review_id>/decide/", post=adjudication.decide),
    resource("adjudication/<int:review_id>/reopen/", post=adjudication.reopen),
    resource("decisions/", get=adjudication.list_decisions),
    resource("exports/", post=exports.export_study),
    resource("releases/", get=releases.list_releases, post=releases.make_release),
    resource("releases/<int:release_id>/", get=releases.get_release),
    resource("releases/<int:release_id>/download/", post=releases.download_release),
    resource("jobs/", get=jobs.list_jobs),
    resource("jobs/<int:job_id>/", get=jobs.get_job),
    resource("jobs/<int:job_id>/cancel/", post=jobs.cancel_job),
    resource("jobs/<int:job_id>/retry/", post=jobs.retry_job),
    resource("workers/", get=jobs.count_workers),
]

VERSION_1 = [
    resource("account/", get=studies.get_account),
    resource("studies/", get=studies.list_studies, post=studies.create_study),
    path("studies/<int:study_id>/", include(OF_A_STUDY)),
    resource("invitations/accept/", post=members.accept_invitation),
    path("schema/", pages.schema, name="api_schema"),
]

urlpatterns = [
    path("api/v1/", include(VERSION_1)),
    path("api/docs/", pages.reference, name="api_reference"),
    path("api/tokens/", pages.my_tokens, name="api_tokens"),
    path("api/tokens/<int:token_id>/revoke/", pages.revoke_token, name="revoke_token"),
    re_path(r"^api/", unknown_route),
]
