"""The parts that this app adds to other apps' pages."""

from typing import Any

from django import template
from django.conf import settings

from accounts.models import User
from friends import selectors
from friends.live.presence import describe_online_friends
from friends.push import subscriptions
from game.models import Match
from game.rules import GAMES

_DUEL = next(name for name, rules in GAMES.items() if rules.is_board_game)
"""The game that a challenge offers first: one that two can play."""

register = template.Library()


@register.inclusion_tag("friends/home_box.html")
def friends_box(user: User) -> dict[str, Any]:
    """Show who is online to a user who has friends, and any requests."""
    if not user.is_authenticated:
        return {}
    has_friends = selectors.get_friends(user).exists()
    return {
        "has_friends": has_friends,
        "online": describe_online_friends(user) if has_friends else [],
        "request_count": selectors.get_incoming(user).count(),
    }


@register.inclusion_tag("friends/profile_box.html", takes_context=True)
def friend_profile_box(context: template.Context, player: User) -> dict[str, Any]:
    """Show the reader's record against a player, with Challenge and Add friend."""
    user = context["user"]
    if not user.is_authenticated or user == player:
        return {}
    records = selectors.get_head_to_head(user, player)
    return {
        "player": player,
        "is_blocked": user.blocks.filter(blocked=player).exists(),
        "relation": selectors.get_relations(user).get(player.pk),
        "records": records,
        "usual_game": records[0].game if records else _DUEL,
        "games": GAMES.values(),
    }


@register.inclusion_tag("friends/play_again.html")
def play_again_button(match: Match, user: User) -> dict[str, Any]:
    """Offer one of the user's matches again, if it had other people. Prefetch its results."""
    others = (result.user for result in match.results.all() if result.user != user)
    return {"match": match, "is_offered": any(other and other.is_active for other in others)}


@register.inclusion_tag("friends/push_switch.html", takes_context=True)
def push_switch(context: template.Context) -> dict[str, Any]:
    if not settings.TEAHOUSE_HTTPS:
        return {}
    request = context["request"]
    endpoint = request.session.get(subscriptions.SESSION_KEY)
    return {
        "server_key": subscriptions.get_keys().application_server_key,
        "is_on": request.user.push_subscriptions.filter(endpoint=endpoint).exists(),
    }
