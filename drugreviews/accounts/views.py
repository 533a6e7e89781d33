from typing import Any

import axes.utils
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.crypto import constant_time_compare
from django.views.generic import FormView

from annotation.errors import Refusal
from annotation.members.actions import accept, find_invitation
from drugreviews.accounts import backends
from drugreviews.accounts.first import first_account_token

PASSWORD_HELP = "At least 8 characters, and not easy to guess."


class NewAccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = "Your team sees this name. No spaces."
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"
    extra_context = {"no_account_yet": first_account_token}

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.error_messages = form.error_messages | {
            "invalid_login": "That username and password do not match."
        }
        return form


class NewPassword(SuccessMessageMixin, FormView):
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        form.fields["new_password1"].help_text, form.fields["new_password2"].help_text = PASSWORD_HELP, ""
        return form


class ChangePassword(NewPassword, auth.PasswordChangeView):
    template_name = "accounts/password.html"


class ResetPassword(NewPassword, auth.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    post_reset_login, post_reset_login_backend = True, backends.NAME

    def form_valid(self, form: Any) -> HttpResponse:
        axes.utils.reset(username=form.user.username.casefold())
        return super().form_valid(form)


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    form = NewAccountForm(request.POST or None)
    with transaction.atomic():
        if not constant_time_compare(token, first_account_token() or ""):
            raise Refusal("This link makes the first account, and no longer works. Sign in instead.")
        if form.is_valid():
            form.instance.is_superuser = True
            login(request, form.save(), backends.NAME)
            return redirect("home")
    return render(request, "accounts/first_account.html", {"form": form})


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = find_invitation(token)
    form = NewAccountForm(request.POST or None)
    if request.method == "POST" and isinstance(request.user, User):
        return redirect(accept(request.user, token).study)
    if form.is_valid():
        user = form.save(commit=False)  # hashing the password is slow, so it stays outside the transaction
        with transaction.atomic():
            user.save()
            accept(user, token)
        login(request, user, backends.NAME)
        messages.success(request, f"Welcome to “{invitation.study.name}”.")
        return redirect(invitation.study)
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})
