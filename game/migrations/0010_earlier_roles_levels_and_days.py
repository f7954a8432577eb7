"""Fill in what profiles and the daily leaderboards need of matches that were stored without it."""

import json
import os
from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import migrations
from django.db.models import Exists, OuterRef
from django.utils import timezone

BATCH = 500
PROVISIONAL_MATCHES = 20


def roles(apps: Any, _editor: Any) -> None:
    """Copy each table's privacy, and find the landlord: the one who won or lost alone."""
    results = apps.get_model("game", "Result").objects
    results.filter(match__table__public=True).update(public=True)
    results.filter(game="doudizhu").update(team_size=1)
    for side in ({"score__gt": 0}, {"score__lte": 0}):
        partner = results.filter(match=OuterRef("match"), **side).exclude(seat=OuterRef("seat"))
        results.filter(Exists(partner), game="doudizhu", **side).update(team_size=2)


def levels(apps: Any, _editor: Any) -> None:
    """Give a computer its level, unless computers of one name had several at its table."""
    events = apps.get_model("game", "Event").objects.filter(data__startswith='{"type":"BotSat"')
    seen, tables = defaultdict(set), defaultdict(list)
    for table, data in events.values_list("table", "data").iterator():
        event = json.loads(data)
        seen[table, event["name"]].add(event["level"])
    for (table, name), (level, *others) in seen.items():
        if not others:
            tables[name, level].append(table)
    results = apps.get_model("game", "Result").objects
    for (name, level), ids in tables.items():
        for start in range(0, len(ids), BATCH):
            # A user's result has no name.
            rows = results.filter(match__table__in=ids[start : start + BATCH], name=name)
            rows.update(level=level)


def days(apps: Any, _editor: Any) -> None:
    """Count today's and yesterday's rated matches for their days, and note so in their receipts."""
    # The process switches to the site's stored zone only after it has migrated.
    stored = apps.get_model("config", "SiteTimeZone").objects.first()
    is_stored = stored and not os.environ.get("TEAHOUSE_TIME_ZONE")
    zone = ZoneInfo(stored.name if is_stored else settings.TIME_ZONE)
    yesterday = timezone.localtime(timezone=zone) - timedelta(days=1)
    results = apps.get_model("game", "Result").objects.filter(
        rating__isnull=False,
        match__ended_at__gte=yesterday.replace(hour=0, minute=0, second=0, microsecond=0),
    )
    standing, tally = (apps.get_model("accounts", name) for name in ("Standing", "Tally"))
    rows: dict[tuple[int, str], Any] = {}
    matches = {}
    for result in results.select_related("match", "user").defer("match__record").order_by("pk"):
        match, user = result.match, result.user
        day = f"day-{timezone.localdate(match.ended_at, zone)}"
        if day not in match.receipt["periods"]:
            match.receipt["periods"].append(day)
        matches[match.pk] = match
        bots = "bots:" if match.receipt.get("among_bots") else ""
        for measure, game in (("points", ""), ("points", match.game), ("rating", match.game)):
            board = f"{measure}:{bots}{game}:{day}"
            new = standing(user_id=user.pk, board=board, listed=user.is_active)
            row = rows.setdefault((user.pk, board), new)
            row.matches += 1
            row.wins += result.score > 0
            if measure == "points":
                row.value += int(result.score * match.stake * match.weight / 100)
            else:
                row.value = result.rating
                row.provisional = (result.rated_matches or 0) < PROVISIONAL_MATCHES
    for model in (standing, tally):  # Left behind if this migration has been undone.
        model.objects.filter(board__contains=":day-").delete()
    apps.get_model("game", "Match").objects.bulk_update(matches.values(), ["receipt"], BATCH)
    standing.objects.bulk_create(rows.values(), BATCH)
    counts = Counter((row.board, row.value) for row in rows.values() if row.listed)
    tallies = [tally(board=board, value=value, players=n) for (board, value), n in counts.items()]
    tally.objects.bulk_create(tallies, BATCH)


class Migration(migrations.Migration):
    dependencies = [("config", "0001_site_time_zone"), ("game", "0009_results_for_profiles")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop) for step in (roles, levels, days)
    ]
