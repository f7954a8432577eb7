from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.authentication import get_logged_in_user
from accounts.avatars import avatar_url
from accounts.login.email_confirmation import send_confirmation_link
from accounts.models import Photo, User
from accounts.moderation.blocking import set_blocked
from accounts.points import rewards
from accounts.privacy.erasure import BLANK_AVATAR, erase_users
from accounts.profile import language
from accounts.profile.forms import DeletionForm, ProfileForm


@login_required
def edit_profile(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    form = ProfileForm(request)
    if form.is_valid():
        try:
            form.save()
        except IntegrityError:
            form.add_error("username", _("That name is taken."))
        else:
            with translation.override(form.cleaned_data["language"] or translation.get_language()):
                messages.success(request, _("Your profile is saved."))
                if "email" in form.changed_data:
                    user.refresh_from_db()
                    send_confirmation_link(request, user)
            response = redirect("profile")
            if "language" in form.changed_data:
                language.set_language_cookie(response, form.cleaned_data["language"])
            return response
    blocked = User.objects.filter(blocked_by__blocker=user).order_by("name_key")
    return render(request, "account/profile.html", {"form": form, "blocked": blocked})


@login_required
@require_POST
def claim_daily_rewards(request: HttpRequest) -> HttpResponse:
    for entry in rewards.claim_rewards(get_logged_in_user(request)):
        messages.success(request, f"{entry.get_reason_display()} {entry.amount:+}")
    return redirect("home")


@login_required
@require_POST
def block_or_unblock(request: HttpRequest, player: int) -> HttpResponse:
    other = get_object_or_404(User, pk=player, is_deleted=False)
    blocked = "unblock" not in request.POST
    set_blocked(get_logged_in_user(request), other, blocked)
    message = _("%(name)s is blocked.") if blocked else _("%(name)s is no longer blocked.")
    messages.success(request, message % {"name": other.username})
    return redirect("profile" if request.POST.get("unblock") == "from-list" else other)


@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    user = get_logged_in_user(request)
    form = DeletionForm(request)
    if not form.is_valid():
        return render(request, "account/delete.html", {"form": form})
    erase_users(User.objects.filter(pk=user.pk))
    auth.logout(request)
    messages.success(request, _("Your account is deleted."))
    return redirect("home")


def serve_photo(request: HttpRequest, key: str) -> HttpResponse:
    picture = Photo.objects.filter(pk=key).values_list("picture", flat=True).first()
    if picture is None:  # A table may still name a photo that has been replaced.
        return redirect(avatar_url(BLANK_AVATAR))
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(bytes(picture), "image/webp", headers=headers)
