"""Django's `migrate`, with a lock, a check for running servers and a copy of SQLite's file."""

from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.commands import migrate
from django.db import Error, connection
from django.db.migrations import Migration
from django.db.models.signals import pre_migrate

from config.environment import SetupError
from config.ops.backups.schema import get_applied_migrations
from config.ops.private_files import create_private_file
from config.ops.running_servers import is_server_running
from config.server.banner import print_notice
from config.server.migration_lock import migration_lock


class Command(migrate.Command):
    help = f"{migrate.Command.help} It refuses while a server runs, and first copies SQLite's file."

    def handle(self, *args: Any, **options: Any) -> None:
        sender = apps.get_app_config("config")
        pre_migrate.connect(_before_migrating, sender)
        try:
            with migration_lock():
                super().handle(*args, **options)
        finally:
            pre_migrate.disconnect(_before_migrating, sender)


def _before_migrating(plan: list[tuple[Migration, bool]], **_: Any) -> None:
    if not plan or not get_applied_migrations():
        return
    if is_server_running():
        raise SetupError(
            "A server is using this database, and migrating would change the tables under it. "
            "Stop every server, on every machine, and run this again."
        )
    if connection.vendor == "sqlite":
        _copy_sqlite_file(*plan[0])


def _copy_sqlite_file(first: Migration, backwards: bool) -> None:
    # Name it after the migration, not the time, or a start that keeps failing would fill the disk.
    step = f"{'undoing-' if backwards else ''}{first.app_label}-{first.name}"
    database = Path(connection.settings_dict["NAME"])
    copy = database.with_stem(f"{database.stem}-before-{step}")
    try:
        with create_private_file(copy) as file, connection.cursor() as cursor:
            cursor.execute("VACUUM INTO %s", [file.name])
    except (OSError, Error) as error:
        raise SetupError(f"Nothing was migrated, as {copy} cannot be written: {error}") from None
    print_notice(f"Migrating the database. A copy from before is kept in {copy}")
