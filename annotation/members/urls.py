from django.urls import path

from annotation.members import views

urlpatterns = [
    path("people/", views.members, name="members"),
    path("people/<int:member_id>/role/", views.change_role, name="change_role"),
    path("people/<int:member_id>/remove/", views.remove, name="remove_member"),
    path("people/<int:member_id>/reset-link/", views.reset_link, name="reset_link"),
    path("people/invitations/<int:invitation_id>/revoke/", views.revoke, name="revoke_invitation"),
]
