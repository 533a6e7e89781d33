from django.contrib.auth import views as auth
from django.urls import include, path

from annotation.studies import views as studies
from drugreviews import views
from drugreviews.accounts import views as accounts
from drugreviews.overview import views as overview

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health),
    path("sign-in/", accounts.SignIn.as_view(), name="sign_in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign_out"),
    path("password/", accounts.ChangePassword.as_view(), name="change_password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset_password"),
    path("welcome/<token>/", accounts.first_account, name="first_account"),
    path("join/<token>/", accounts.join, name="join"),
    path("", include("drugreviews.api.urls")),
    path("studies/new/", studies.new_study, name="new_study"),
    path("studies/demo/", views.demo, name="load_demo"),
    path("studies/<int:study_id>/", overview.overview, name="study"),
    path("studies/deleted/<int:study_id>/restore/", studies.restore, name="restore_study"),
    path("studies/<int:study_id>/settings/delete/", studies.delete, name="delete_study"),
    path("studies/<int:study_id>/retry/", overview.retry_jobs, name="retry_jobs"),
    path("studies/<int:study_id>/", include("annotation.urls")),
    path("studies/<int:study_id>/", include("scoring.urls")),
]
handler500 = views.server_error
