"""Adding a username and password, and signing in and out with them."""

from django.contrib import auth, messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rules.core.refusal import Refusal
from rules.core.text import isolated
from tables.accounts.models import User
from tables.campaigns.access import origin, seat_link
from tables.limits import quotas
from tables.lobby import seats
from tables.lobby.forms import TAKEN, NewPasswordForm, SignInForm, SignUpForm
from tables.notices.push import keeping_subscriptions
from tables.pages import explaining, form_action, form_page, local_address, problems, status
from tables.play.live.rooms import announce


@form_page
def account(request: HttpRequest) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    return _change_password(request, user) if user and not user.is_guest else _sign_up(request, user or User())


@form_page
def login(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        context = {"username": request.POST.get("username", ""), "problems": problems(form)}
        return render(request, "accounts/login.html", context, status=status(form))
    before, account = request.user, form.get_user()
    left = seats.campaigns_of(before.pk)
    stranded = seats.adopt(before, account) if isinstance(before, User) and before.is_guest else []
    for seat in stranded:
        messages.warning(
            request,
            f"Your account has its own seat at {isolated(seat.campaign.name)}. To get back the one that this "
            f"browser had as {isolated(seat.name)}, keep this link: {seat_link(origin(request), seat)}",
        )
    with keeping_subscriptions(request, account.pk):
        auth.login(request, account)
    announce(left)
    # The table shows no notices, and these must be read.
    return redirect("home" if stranded else local_address(request, "next") or "home")


@form_action
def logout(request: HttpRequest) -> HttpResponse:
    left = seats.campaigns_of(request.user.pk)
    auth.logout(request)
    announce(left)
    return redirect("home")


def _sign_up(request: HttpRequest, user: User) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with explaining(form):
            quotas.SIGN_UPS.use(quotas.visitor(request))
            _add_password(user, form.cleaned_data["username"], form.cleaned_data["password"])
            with keeping_subscriptions(request, user.pk):
                auth.login(request, user)
            if page := local_address(request, "next"):
                return redirect(page)
            messages.success(request, "Your account is ready. Sign in on any device to find your tables there.")
            return redirect("home")
    context = {"username": request.POST.get("username", ""), "problems": problems(form)}
    return render(request, "accounts/sign_up.html", context, status=status(form))


def _add_password(user: User, username: str, password: str) -> None:
    guest_name, no_password = user.username, user.password
    user.username = username
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        user.username, user.password = guest_name, no_password
        raise Refusal(TAKEN) from None


def _change_password(request: HttpRequest, user: User) -> HttpResponse:
    form = NewPasswordForm(request, user, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        context = {"username": user.username, "problems": problems(form)}
        return render(request, "accounts/account.html", context, status=status(form))
    form.save()
    with keeping_subscriptions(request, user.pk):
        auth.update_session_auth_hash(request, user)
    announce(seats.campaigns_of(user.pk))
    messages.success(request, "Your password is changed, and your other devices are signed out.")
    return redirect("home")
