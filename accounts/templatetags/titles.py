"""The template filter for a player's way to their next title."""

from django import template

from accounts.points.titles import get_title_progress

register = template.Library()
register.filter("title_progress", get_title_progress)
