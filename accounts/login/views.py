from typing import Any

from allauth.account import views as allauth_views
from allauth.account.adapter import get_adapter
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.authentication import get_user_or_none
from accounts.exceptions import Denied
from accounts.invitations import admit_account, require_invitation
from accounts.login.email_confirmation import send_confirmation_link


class SignupView(allauth_views.SignupView):  # type: ignore[misc]
    def get_form(self, form_class: Any = None) -> Any:
        """Ask for the invitation code first, so that nobody fills in the form in vain."""
        if get_adapter().new_user(self.request).pk is None:
            require_invitation(self.request)
        return super().get_form(form_class)

    def form_valid(self, form: Any) -> Any:
        try:
            admit_account(self.request, get_adapter().new_user(self.request))
            response = super().form_valid(form)
        except Denied as error:
            form.add_error(None, error.message)
            return self.render_to_response(self.get_context_data(form=form), status=error.status)
        except IntegrityError:
            # Someone took the name between its check and now: often a double click.
            form.add_error("username", _("That name is taken."))
            return self.form_invalid(form)
        send_confirmation_link(self.request, self.user)
        return response


def admin_login(request: HttpRequest) -> HttpResponse:
    """Redirect to the site's login. The admin's own would bypass the limit on wrong passwords."""
    user = get_user_or_none(request)
    if user and not (user.is_guest or user.is_staff):
        message = _("You are logged in as %(name)s, who is not an admin. Log in as an admin.")
        messages.error(request, message % {"name": user.username})
    return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
