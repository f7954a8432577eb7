from allauth.account import views as allauth_views
from django.urls import include, path

from accounts.api import views as api
from accounts.api.endpoints import endpoint
from accounts.login import email_confirmation, views
from accounts.passwords import views as password_pages

# Only these of allauth's pages: an address is optional here, and a guest is logged in.
urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/login/", allauth_views.login, name="account_login"),
    path("accounts/logout/", allauth_views.logout, name="account_logout"),
    path("accounts/email/send", email_confirmation.send_link, name="send_confirmation"),
    path("accounts/email/confirm/<key>/", email_confirmation.confirm, name="account_confirm_email"),
    path(
        "accounts/password/change/",
        password_pages.ChangePasswordView.as_view(),
        name="account_change_password",
    ),
    path(
        "accounts/password/set/",
        password_pages.FirstPasswordView.as_view(),
        name="account_set_password",
    ),
    path("accounts/password/reset/", password_pages.forgotten, name="account_reset_password"),
    path(
        "accounts/password/reset/<uidb64>/<token>/",
        password_pages.NewPasswordView.as_view(),
        name="new_password",
    ),
    path("accounts/", include("accounts.social.urls")),
    path("api/guests", endpoint(post=api.new_guest)),
    path("api/me", endpoint(get=api.me)),
    path("api/me/ledger", endpoint(get=api.my_ledger)),
]
