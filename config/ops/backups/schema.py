"""The database's schema as of a given set of migrations, so that a backup outlives upgrades.

Django documents no API for this. `tests/config/test_library_internals.py` names what it uses.
"""

from collections.abc import Collection
from typing import Any, TypeAlias

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from config.environment import SetupError

MigrationKey: TypeAlias = tuple[str, str]


def get_applied_migrations() -> list[MigrationKey]:
    return sorted(MigrationLoader(connection).applied_migrations)


def are_migrations_known(migrations: Collection[MigrationKey]) -> bool:
    return set(migrations) <= MigrationLoader(None).disk_migrations.keys()


def has_pending_migrations() -> bool:
    """Return whether `migrate` has work. Raise SetupError if a newer version has migrated."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise SetupError(
            "A newer Teahouse has migrated this database. Run that version, "
            "or go back to a copy from before the upgrade."
        )
    return bool(executor.migration_plan(loader.graph.leaf_nodes()))


def get_models_by_table(migrations: Collection[MigrationKey]) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


def get_fields_by_column(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {str(f.column): f for f in model._meta.local_concrete_fields if not f.generated}


def recreate_tables(migrations: Collection[MigrationKey]) -> None:
    """Drop our tables, and create them empty as of these migrations. Other programs' stay."""
    quote = connection.ops.quote_name
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    # Match by prefix too, to drop the tables that a later version created.
    prefixes = ("django_", "teahouse_", *(f"{app.label}_" for app in apps.get_app_configs()))
    django_tables = connection.introspection.django_table_names()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table in django_tables or table.startswith(prefixes):
                cursor.execute(f"DROP TABLE {quote(table)}{cascade}")
        executor = MigrationExecutor(connection)
        planned = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
        plan = [step for step in planned if (step[0].app_label, step[0].name) in migrations]
        executor.migrate(None, plan)
        if connection.vendor == "postgresql":
            # A migration makes its new constraints immediate, but rows are loaded in any order.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table in get_models_by_table(migrations):
            cursor.execute(f"DELETE FROM {quote(table)}")  # A migration may have added rows.


def get_last_id(model: type[Model]) -> int | None:
    """Return the highest id ever assigned, so that a deleted row's id is never reused."""
    if not (key := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, [connection.ops.quote_name(model._meta.db_table), key.column])
        else:
            sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(sql, [model._meta.db_table])
        [last] = cursor.fetchone()
    return int(last or 0)


def reset_id_sequence(model: type[Model], last_id: int) -> None:
    """Make new ids follow both `last_id` and the highest id in the table."""
    if not (key := model._meta.auto_field):
        return
    table, quote = model._meta.db_table, connection.ops.quote_name
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT coalesce(max({quote(str(key.column))}), 0) FROM {quote(table)}")
        last = max(last_id, cursor.fetchone()[0])
        if connection.vendor == "postgresql":
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s, %s)"
            cursor.execute(sql, [quote(table), key.column, max(last, 1), last > 0])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
