from django.urls import path

from annotation.coding import actions, views

urlpatterns = [
    path("code/", views.code, name="code"),
    path("code/examples/", views.codebook_examples, name="codebook_examples"),
    path("code/next/", views.next_reviews, name="next_reviews"),
    path(
        "code/<int:assignment_id>/draft/", views.save, {"action": actions.save_draft, "kind": actions.Draft}
    ),
    path(
        "code/<int:assignment_id>/submit/", views.save, {"action": actions.submit, "kind": actions.Submission}
    ),
    path("code/<int:assignment_id>/skip/", views.save, {"action": actions.skip, "kind": actions.Skip}),
    path("my-codings/", views.my_codings, name="my_codings"),
    path("my-codings/<int:assignment_id>/", views.revise, name="revise"),
]
