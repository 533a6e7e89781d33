"""The pages about the API: a person's tokens, and the reference."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from rest_framework.exceptions import MethodNotAllowed

from annotation.pages import refusals_on, signed_in, site_address
from drugreviews.api import tokens
from drugreviews.api.errors import as_json, as_response


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What is it for?",
        max_length=tokens.LONGEST_NAME,
        widget=forms.TextInput({"placeholder": "Analysis on my laptop", "autocomplete": "off"}),
    )


def my_tokens(request: HttpRequest) -> HttpResponse:
    user, form, secret = signed_in(request), TokenForm(request.POST or None), ""
    if form.is_valid():
        with refusals_on(form):
            secret, form = tokens.issue(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "own_tokens": user.tokens.order_by("-pk")}
    return render(request, "api/tokens.html", context | {"site": site_address(request)})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke(signed_in(request), token_id)
    messages.success(request, "That token no longer works.")
    return redirect("api_tokens")


@login_not_required
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "api/reference.html")


@csrf_exempt
@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    from drugreviews.api.schema import whole_schema

    return (
        as_json(whole_schema())
        if request.method == "GET"
        else as_response(MethodNotAllowed(str(request.method)))
    )
