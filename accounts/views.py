from typing import Any

from allauth.account import views as allauth_views
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.denial import Denied
from accounts.forms import ProfileForm
from accounts.models import User
from accounts.throttle import count_new_account

ENTRIES_A_PAGE = 20


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> Any:
        try:
            count_new_account(self.request)
            return super().form_valid(form)
        except Denied as denial:
            form.add_error(None, denial.message)
            return self.render_to_response(self.get_context_data(form=form), status=denial.status)
        except IntegrityError:
            # Someone took the name between its check and now: often a double click.
            form.add_error("username", _("That name is taken."))
            return self.form_invalid(form)


@login_required
def profile(request: HttpRequest) -> HttpResponse:
    # A copy, so that a refused name does not show in the page's header.
    user = User.objects.get(pk=request.user.pk or 0)
    form = ProfileForm(request.POST or None, instance=user)
    if form.is_valid():
        try:
            with transaction.atomic():
                user.save(update_fields=[*form.fields, "name_key"])
        except IntegrityError:
            form.add_error("username", _("That name is taken."))
        else:
            messages.success(request, _("Your profile is saved."))
            return redirect("profile")
    ledger = Paginator(user.ledger.all(), ENTRIES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "account/profile.html", {"form": form, "page": ledger})
