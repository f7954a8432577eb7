"""Django admin messages that its own Chinese catalogues lack, listed for `makemessages`."""

from django.utils.translation import gettext_noop

MESSAGES = (
    gettext_noop("Model name"),
    gettext_noop("Add link"),
    gettext_noop("Change or view list link"),
    gettext_noop("If disabled, the current password for this user will be lost."),
    gettext_noop(
        "Whether the user will be able to authenticate using a password or not. If disabled, they "
        "may still be able to authenticate using other backends, such as Single Sign-On or LDAP."
    ),
)
