"""The tables' policy, from Django's settings."""

from django.conf import settings

from game.tables.policy import Policy


def site_policy() -> Policy:
    return Policy(
        watchers=settings.TEAHOUSE_WATCHERS_PER_TABLE,
        chat_characters=settings.TEAHOUSE_CHAT_CHARACTERS,
        chat_lines=settings.TEAHOUSE_CHAT_LINES,
        chat_seconds=settings.TEAHOUSE_CHAT_SECONDS,
        leaving_penalty=settings.TEAHOUSE_LEAVING_PENALTY,
        computer_seconds=settings.TEAHOUSE_COMPUTER_SECONDS,
        away_seconds=settings.TEAHOUSE_AWAY_SECONDS,
        empty_seconds=settings.TEAHOUSE_EMPTY_SECONDS,
        abandoned_seconds=settings.TEAHOUSE_ABANDONED_SECONDS,
    )
