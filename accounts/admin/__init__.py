"""Importing the modules registers their admins."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin

from accounts.admin import frequent_opponents, notifications, players, site, site_profile

__all__ = ["frequent_opponents", "notifications", "players", "site", "site_profile"]

# allauth's own admin pages would show secrets, and let an admin hand an account to anyone.
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken])
