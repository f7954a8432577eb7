from allauth.account import views as allauth_views
from django.urls import include, path
from django.views.generic import RedirectView

from accounts.api import preferences
from accounts.api import views as api
from accounts.api.helpers import endpoint
from accounts.bots import views as bots
from accounts.branding import serve_picture
from accounts.login.email_confirmation import confirm_email, resend_confirmation_link
from accounts.login.invitation_page import invitation_page
from accounts.login.views import SignupView
from accounts.notifications import views as notifications
from accounts.passwords import views as passwords
from accounts.passwords.views import ChangePasswordView, ResetPasswordView, SetFirstPasswordView
from accounts.profile import guest_links
from accounts.profile import views as profile
from accounts.profile.language import set_language
from accounts.social import views as social
from accounts.social.providers import PROVIDERS

_LOGO = {"field": "logo", "content_type": "image/webp"}
_ICON = {"field": "icon", "content_type": "image/png"}
_redirect_to_login = RedirectView.as_view(pattern_name="account_login")

# allauth's own URLconf is left out: here an email address is optional, and guests are logged in.
_pages = [
    path("signup/", SignupView.as_view(), name="account_signup"),
    path("signup/name/", social.choose_name, name="socialaccount_signup"),
    path("login/", allauth_views.login, name="account_login"),
    path("login/cancelled/", _redirect_to_login, name="socialaccount_login_cancelled"),
    path("logout/", allauth_views.logout, name="account_logout"),
    path("email/send", resend_confirmation_link, name="send_confirmation"),
    path("email/confirm/<key>/", confirm_email, name="account_confirm_email"),
    path("password/change/", ChangePasswordView.as_view(), name="account_change_password"),
    path("password/set/", SetFirstPasswordView.as_view(), name="account_set_password"),
    path("password/reset/", passwords.request_password_reset, name="account_reset_password"),
    path("password/reset/<uidb64>/<token>/", ResetPasswordView.as_view(), name="new_password"),
    path("connections/", social.manage_connections, name="socialaccount_connections"),
    path("profile/", profile.edit_profile, name="profile"),
    path("carry-on/", guest_links.make_guest_link, name="guest_link"),
    path("carry-on/<slug:token>/", guest_links.use_guest_link, name="use_guest_link"),
    path("daily", profile.claim_daily_rewards, name="claim_daily"),
    path("delete/", profile.delete_account, name="delete_account"),
    path("tokens/", bots.tokens_page, name="tokens"),
    path("bots/<int:bot>/", bots.bot_page, name="bot"),
    path("bots/<int:bot>/delete", bots.delete_bot, name="delete_bot"),
]
for provider in PROVIDERS:
    route, kwargs = f"{provider}/login/", {"provider": provider}
    _pages += [
        path(route, social.redirect_to_provider, kwargs, name=f"{provider}_login"),
        path(f"{route}callback/", social.provider_callback, kwargs, name=f"{provider}_callback"),
    ]

urlpatterns = [
    path("accounts/", include(_pages)),
    path("players/<int:player>/block", profile.block_or_unblock, name="block"),
    path("avatars/<slug:key>", profile.serve_photo, name="photo"),
    path("logo/<slug:key>.webp", serve_picture, _LOGO, name="logo"),
    path("logo/<slug:key>.png", serve_picture, _ICON, name="icon"),
    path("invitation/", invitation_page, name="invitation"),
    path("notifications/", notifications.notifications_page, name="notifications"),
    path("language", set_language, name="set_language"),
    path("api/guests", endpoint(post=api.create_guest_with_token)),
    path("api/me", endpoint(get=api.get_me)),
    path("api/me/ledger", endpoint(get=api.get_my_ledger)),
    path("api/me/daily", endpoint(post=api.claim_daily_rewards)),
    path("api/me/blocks", endpoint(post=api.block_or_unblock)),
    path(
        "api/me/preferences",
        endpoint(get=preferences.get_preferences, post=preferences.set_preferences),
    ),
    path("api/me/notifications", endpoint(get=notifications.list_notifications)),
    path("api/me/notifications/read", endpoint(post=notifications.read_notifications)),
    path("api/me/token", endpoint(delete=api.revoke_own_token)),
]
