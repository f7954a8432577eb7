"""Statements that are built once, for what every socket and every settlement runs.

The ORM builds its own anew each time, which takes several times as long as running them. These send
no signals, and do not set a new row's id.
"""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import AutoField, Model

Row = TypeVar("Row", bound=Model)


def fetch_object(model: type[Row], select: str, *values: Any) -> Row | None:
    return next(iter(model._default_manager.raw(select, values)), None)


def fetch_column(select: str, *values: Any) -> list[Any]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(select, values)
        return [value for (value,) in cursor.fetchall()]


def lock_objects(model: type[Row], keys: Collection[int]) -> list[Row]:
    """In order of key, so that two transactions cannot deadlock."""
    if not keys:
        return []
    connection, key = connections[DEFAULT_DB_ALIAS], model._meta.pk.column
    # SQLite's transaction holds the whole database already.
    locking = "FOR UPDATE" if connection.features.has_select_for_update else ""
    where = f"WHERE {key} IN ({', '.join(['%s'] * len(keys))}) ORDER BY {key} {locking}"
    return list(
        model._default_manager.raw(f"SELECT * FROM {model._meta.db_table} {where}", [*keys])
    )


def insert_objects(rows: Sequence[Model]) -> None:
    if rows:
        _run(*_insertion(type(rows[0])), rows)


def update_objects(rows: Sequence[Model], *names: str) -> None:
    if rows:
        _run(*_update(type(rows[0]), names), rows)


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not isinstance(field, AutoField)]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ["%s"] * len(fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(places)})", fields


@cache
def _update(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns, key = ", ".join(f'"{field.column}" = %s' for field in fields), model._meta.pk
    return f"UPDATE {model._meta.db_table} SET {columns} WHERE {key.column} = %s", [*fields, key]


def _run(statement: str, fields: list[Any], rows: Sequence[Model]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    values = [
        [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
        for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)
