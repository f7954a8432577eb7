"""Importing these registers them."""

from allauth.account.models import EmailAddress
from django.contrib import admin

from accounts.admin import audit, groups, ledger, opponents, players, site

__all__ = ["audit", "groups", "ledger", "opponents", "players", "site"]

admin.site.unregister(EmailAddress)
