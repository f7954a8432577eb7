"""Runs raw SQL, for the statements of every socket, move and settlement.

The ORM takes several times as long to build those as the database takes to run them. Unlike the
ORM, these functions send no signals and do not set a new object's id.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import AutoField, Model

M = TypeVar("M", bound=Model)

_ROWS_PER_STATEMENT = 500


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


def fetch_rows(select: str, *params: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(select, params)
        return list(cursor.fetchall())


def fetch_column(select: str, *params: Any) -> list[Any]:
    return [value for (value,) in fetch_rows(select, *params)]


def fetch_object(model: type[M], select: str, *params: Any) -> M | None:
    return next(iter(model._default_manager.raw(select, params)), None)


def execute_with_rows(statement: str, row_sql: str, rows: Sequence[Sequence[Any]]) -> None:
    """Run a statement whose `{}` stands for the rows, each spelt like `row_sql`: "(%s, %s)"."""
    with connection.cursor() as cursor:
        for batch, params in _split_into_batches(statement, row_sql, rows):
            cursor.execute(batch, params)


def lock_rows(
    model: type[Model], keys: Collection[int], columns: str, timeout: float | None = None
) -> list[Any]:
    """Lock the rows with these keys until the transaction ends, and return the given columns.

    On PostgreSQL, `timeout` bounds this and every later wait for a lock in the transaction.
    """
    # Sent together with the SELECT, which saves a round trip.
    setting = f"SET LOCAL lock_timeout = '{timeout}s'; " if timeout and is_postgres() else ""
    rows = []
    with connection.cursor() as cursor:
        for select, params in _build_locking_selects(model, keys, columns):
            cursor.execute(setting + select, params)
            if setting:
                cursor.nextset()
            rows += cursor.fetchall()
    return rows


def lock_objects(model: type[M], keys: Collection[int]) -> list[M]:
    selects = _build_locking_selects(model, keys, "*")
    return [row for select, params in selects for row in model._default_manager.raw(select, params)]


def insert_objects(objects: Sequence[Model]) -> None:
    if objects:
        _execute_for_each(*_build_insert(type(objects[0])), objects)


def update_objects(objects: Sequence[Model], *field_names: str) -> None:
    if objects:
        _execute_for_each(*_build_update(type(objects[0]), field_names), objects)


def _split_into_batches(
    statement: str, row_sql: str, rows: Sequence[Sequence[Any]]
) -> Iterator[tuple[str, list[Any]]]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        batch = rows[start : start + _ROWS_PER_STATEMENT]
        params = [value for row in batch for value in row]
        yield statement.format(", ".join([row_sql] * len(batch))), params


def _build_locking_selects(
    model: type[Model], keys: Collection[int], columns: str
) -> Iterator[tuple[str, list[Any]]]:
    # Every transaction locks in order of key, so that none deadlock. On SQLite, a transaction
    # already holds the whole database.
    table, pk = model._meta.db_table, model._meta.pk.column
    locking = "FOR NO KEY UPDATE" if is_postgres() else ""
    select = f"SELECT {columns} FROM {table} WHERE {pk} IN ({{}}) ORDER BY {pk} {locking}"
    return _split_into_batches(select, "%s", [(key,) for key in sorted(keys)])


@cache
def _build_insert(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not isinstance(field, AutoField)]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ["%s"] * len(fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(marks)})", fields


@cache
def _build_update(model: type[Model], field_names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in field_names]
    columns, pk = ", ".join(f'"{field.column}" = %s' for field in fields), model._meta.pk
    return f"UPDATE {model._meta.db_table} SET {columns} WHERE {pk.column} = %s", [*fields, pk]


def _execute_for_each(statement: str, fields: list[Any], objects: Sequence[Model]) -> None:
    database = connections[DEFAULT_DB_ALIAS]  # The `connection` proxy would look it up per value.
    params = [
        [field.get_db_prep_save(getattr(obj, field.attname), database) for field in fields]
        for obj in objects
    ]
    with database.cursor() as cursor:
        cursor.executemany(statement, params)
