"""Collect everything that the site stores about one user, for them to download."""

import base64
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.db.models import F

from accounts.api.views import serialize_entry
from accounts.bots.services import get_bots
from accounts.models import Photo, User
from clubs.privacy import export_clubs
from friends.export import export_friends_data
from game.models import ChatReport
from game.selectors import export_practice_results
from review.puzzles.selectors import export_puzzles
from review.selectors import export_reviews
from tournaments.privacy import export_tournaments


def export_user_data(user: User) -> dict[str, Any]:
    photo = Photo.objects.filter(user=user).first()
    fields = ("match", "game", "seat", "team_size", "score", "rating", "public", "voided")
    results = user.results.order_by("pk").values(*fields, time=F("match__ended_at"))
    logins = SocialAccount.objects.filter(user=user)
    reports = ChatReport.objects.filter(reporter=user).order_by("pk")
    tables = user.tables_kept.order_by("pk").values_list("terms", flat=True)
    return {
        "name": user.username,
        "email": user.email,
        "motto": user.motto,
        "language": user.language,
        "automatic_moves": user.automatic_moves,
        "avatar": user.avatar,
        "photo": photo and f"data:image/webp;base64,{base64.b64encode(photo.picture).decode()}",
        "guest": user.is_guest,
        "joined": user.date_joined,
        "last_seen": user.last_seen_on,
        "muted_until": user.muted_until,
        "logins": list(logins.values("provider", "uid", "extra_data")),
        "points": user.points,
        "ratings": {skill.game: skill.rating for skill in user.skills.all()},
        "provisional": [skill.game for skill in user.skills.all() if skill.estimate.is_provisional],
        "ledger": [serialize_entry(entry) for entry in user.ledger.order_by("pk")],
        "results": list(results),
        "practice": export_practice_results(user),
        "puzzles": export_puzzles(user),
        "reviews": export_reviews(user),
        "one_screen_names": [terms["names"] for terms in tables if terms.get("names")],
        "blocked": list(user.blocks.values_list("blocked__username", flat=True)),
        "reports": list(reports.values("created_at", "text")),
        "tournaments": export_tournaments(user),
        "clubs": export_clubs(user),
        "tokens": list(user.tokens.order_by("created_at").values("name", "created_at")),
        **export_friends_data(user),
        "bots": [export_user_data(bot) for bot in get_bots(user)],
    }
