"""The tables as they were after a given set of migrations, so that a backup outlives upgrades."""

from collections.abc import Collection
from typing import Any, TypeAlias

from django.apps import apps
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

Migration: TypeAlias = tuple[str, str]


def applied_migrations() -> list[Migration]:
    return sorted(MigrationLoader(connection).applied_migrations)


def knows(migrations: Collection[Migration]) -> bool:
    return set(migrations) <= MigrationLoader(None).disk_migrations.keys()


def tables_after(migrations: Collection[Migration]) -> dict[str, type[Model]]:
    loader = MigrationLoader(None)
    state = loader.project_state([key for key in migrations if key in loader.graph.nodes])
    models = state.apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}


def stored_fields(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {str(f.column): f for f in model._meta.local_concrete_fields if not f.generated}


def rebuild(migrations: Collection[Migration]) -> None:
    """Leave empty tables, as of these migrations. Other programs' tables stay."""
    quote = connection.ops.quote_name
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    # By prefix too, for those that a later version made.
    prefixes = ("django_", "teahouse_", *(f"{app.label}_" for app in apps.get_app_configs()))
    present = connection.introspection.django_table_names()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table in present or table.startswith(prefixes):
                cursor.execute(f"DROP TABLE {quote(table)}{cascade}")
        executor = MigrationExecutor(connection)
        planned = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
        plan = [step for step in planned if (step[0].app_label, step[0].name) in migrations]
        executor.migrate(None, plan)
        if connection.vendor == "postgresql":
            # A migration makes those that it adds immediate, but rows will come in any order.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for table in tables_after(migrations):
            cursor.execute(f"DELETE FROM {quote(table)}")  # A migration may have added rows.


def last_id(model: type[Model]) -> int | None:
    """Return the highest id ever given out, so that a deleted row's is never given again."""
    if not (key := model._meta.auto_field):
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))",
                [connection.ops.quote_name(model._meta.db_table), key.column],
            )
        else:
            sql = "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
            cursor.execute(sql, [model._meta.db_table])
        [last] = cursor.fetchone()
    return int(last or 0)


def continue_ids(model: type[Model], after: int) -> None:
    table, key, quote = model._meta.db_table, model._meta.auto_field, connection.ops.quote_name
    assert key
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT coalesce(max({quote(str(key.column))}), 0) FROM {quote(table)}")
        last = max(after, cursor.fetchone()[0])
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s, %s)",
                [quote(table), key.column, max(last, 1), last > 0],
            )
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
