"""Django's `migrate`, made safe for a site that has players."""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.commands import migrate
from django.db import Error, connection
from django.db.migrations import Migration
from django.db.models.signals import pre_migrate

from config.environment import SetupError
from config.ops.backups.files import private_draft
from config.ops.backups.schema import applied_migrations
from config.ops.running_servers import is_server_running
from config.server.banner import say
from config.server.migration_lock import migration_lock


class Command(migrate.Command):
    help = f"{migrate.Command.help} It refuses while a server runs, and first copies SQLite's file."

    def handle(self, *args: Any, **options: Any) -> None:
        sender = apps.get_app_config("config")
        pre_migrate.connect(_prepare, sender)
        try:
            with migration_lock():
                super().handle(*args, **options)
        finally:
            pre_migrate.disconnect(_prepare, sender)


def _prepare(plan: list[tuple[Migration, bool]], **_: Any) -> None:
    if not plan or not applied_migrations():
        return
    if is_server_running():
        raise SetupError(
            "A server is using this database, and migrating would change the tables under it. "
            "Stop every server, on every machine, and run this again."
        )
    if connection.vendor == "sqlite":
        _keep_copy(*plan[0])


def _keep_copy(first: Migration, backwards: bool) -> None:
    # Named by the step and not the time, or a start that keeps failing would fill the disk.
    step = f"{'undoing-' if backwards else ''}{first.app_label}-{first.name}"
    database = Path(connection.settings_dict["NAME"])
    copy = database.with_stem(f"{database.stem}-before-{step}")
    try:
        with private_draft(copy) as draft, connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [draft.name])
    except (OSError, Error) as error:
        raise SetupError(f"Nothing was migrated, as {copy} cannot be written: {error}") from None
    say(f"Migrating the database. A copy from before is kept in {copy}")
