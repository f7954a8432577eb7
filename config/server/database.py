"""Reaching the database and bringing it up to date."""

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config.checks import check_sqlite_version
from config.environment import SetupError
from config.server.migration_lock import migration_lock
from config.server.time_zone import use_site_time_zone


def prepare_database(serving: bool = False) -> None:
    for error in check_sqlite_version():
        raise SetupError(f"{error.msg} {error.hint}")
    with migration_lock():
        django.setup()
        needs_migrating = _needs_migrating()
    if needs_migrating:
        call_command("migrate", interactive=False, verbosity=0)
    with migration_lock():
        use_site_time_zone(serving)
    connection.close()


def _needs_migrating() -> bool:
    """Tell whether `migrate` has work. Even with none, it takes a third of a start."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise SetupError(
            "A newer Teahouse has migrated this database. Run that version, "
            "or go back to a copy from before the upgrade."
        )
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))
