"""Runs raw SQL, for the statements of every socket, move and settlement.

The ORM takes several times as long to build those as the database takes to run them. Unlike the
ORM, these functions send no signals and do not set a new object's id.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias, TypeVar
from uuid import UUID

import msgspec
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import AutoField, Field, Model

M = TypeVar("M", bound=Model)
_Field: TypeAlias = "Field[Any, Any]"

_ROWS_PER_STATEMENT = 500
_ENCODER = msgspec.json.Encoder(enc_hook=str, uuid_format="hex")


class Statement(NamedTuple):
    """SQL for `run_together`. In its text, `IN %s` takes a set of any size."""

    text: str
    params: Sequence[Any] = ()


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


def fetch_rows(select: str, *params: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(select, params)
        return list(cursor.fetchall())


def fetch_column(select: str, *params: Any) -> list[Any]:
    return [value for (value,) in fetch_rows(select, *params)]


def fetch_object(model: type[M], condition: str, *params: Any) -> M | None:
    """Return the object whose row meets the condition, if there is one."""
    rows = fetch_rows(f"{_build_select(model)} WHERE {condition}", *params)
    return next(iter(build_objects(model, rows)), None)


def execute_with_rows(statement: str, row_sql: str, rows: Sequence[Sequence[Any]]) -> None:
    """Run a statement whose `{}` stands for the rows, each spelt like `row_sql`: "(%s, %s)"."""
    with connection.cursor() as cursor:
        for batch, params in split_into_batches(statement, row_sql, rows):
            cursor.execute(batch, params)


def run_together(*statements: Statement) -> list[list[Any]]:
    """Run statements in order, and return the rows of each. PostgreSQL gets them in one message.

    Each sees what others have committed by the time that it starts, as it would if sent alone.
    """
    if not statements:
        return []
    database, results = connections[DEFAULT_DB_ALIAS], []
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            text = "; ".join(each.text for each in statements).replace(" IN %s", " = ANY(%s)")
            cursor.execute(text, [_adapt(p, database) for each in statements for p in each.params])
            for _statement in statements:
                results.append(cursor.fetchall() if cursor.rownumber is not None else [])
                cursor.nextset()
        else:
            for text, params in statements:
                select = text.replace(" IN %s", " IN (SELECT value FROM json_each(%s))")
                cursor.execute(select, [_adapt(param, database) for param in params])
                results.append(cursor.fetchall())
    return results


def lock_rows(model: type[Model], keys: Collection[int], columns: str) -> list[Any]:
    """Lock the rows with these keys until the transaction ends, and return the given columns."""
    return run_together(build_lock(model, keys, columns))[0] if keys else []


def lock_objects(model: type[M], keys: Collection[int]) -> list[M]:
    return build_objects(model, *run_together(build_lock(model, keys)))


def insert_objects(objects: Sequence[Model]) -> None:
    if objects:
        run_together(*build_insert(type(objects[0]), objects))


def update_objects(objects: Sequence[Model], *field_names: str) -> None:
    run_together(*build_update(objects, *field_names))


def build_lock(
    model: type[Model], keys: Iterable[int], columns: str = "", skip_locked: bool = False
) -> Statement:
    """Build the SELECT that locks rows by key. By default its rows suit `build_objects`."""
    # Every transaction locks in order of key, so that none deadlock. On SQLite, a transaction
    # already holds the whole database.
    table, pk = model._meta.db_table, model._meta.pk.column
    columns = columns or _list_columns(model._meta.concrete_fields)
    locking = f"FOR NO KEY UPDATE{' SKIP LOCKED' * skip_locked}" if is_postgres() else ""
    select = f"SELECT {columns} FROM {table} WHERE {pk} IN %s ORDER BY {pk} {locking}"
    return Statement(select, [set(keys)])


def build_objects(model: type[M], rows: Iterable[Sequence[Any]]) -> list[M]:
    """Build objects from rows of all their columns."""
    names, converters = _get_converters(model)
    objects = []
    for values in map(list, rows):
        for index, convert in converters:
            if values[index] is not None:
                values[index] = convert(values[index])
        objects.append(model.from_db(DEFAULT_DB_ALIAS, names, values))
    return objects


def build_insert(model: type[Model], rows: Sequence[Any], on_conflict: str = "") -> list[Statement]:
    """Build the INSERT of rows, which are any objects with the model's attributes but its id."""
    if not rows:
        return []
    fields = _get_inserted_fields(model)
    insert = f"INSERT INTO {model._meta.db_table} ({_list_columns(fields)})"
    return [
        Statement(f"{insert} {source} {on_conflict}", params)
        for source, params in _build_sources(model, fields, rows)
    ]


def build_update(objects: Sequence[Model], *field_names: str) -> list[Statement]:
    """Build the UPDATE that stores these fields of the objects, no two of which share a key."""
    if not objects:
        return []
    model = type(objects[0])
    table, pk = model._meta.db_table, model._meta.pk
    fields: list[Any] = [model._meta.get_field(name) for name in field_names]
    changes = ", ".join(f'"{field.column}" = changed."{field.column}"' for field in fields)
    update = f"UPDATE {table} SET {changes} FROM changed WHERE {table}.{pk.column} IN %s"
    # The keys are given twice, as PostgreSQL would otherwise guess many rows and scan the table.
    return [
        Statement(
            f"WITH changed ({_list_columns((pk, *fields))}) AS ({source}) {update}"
            f" AND {table}.{pk.column} = changed.{pk.column}",
            [*params, {pk.to_python(each.pk) for each in objects}],
        )
        for source, params in _build_sources(model, (pk, *fields), objects)
    ]


def _build_sources(
    model: type[Model], fields: tuple[_Field, ...], objects: Sequence[Any]
) -> Iterable[tuple[str, list[Any]]]:
    """Return queries, with their parameters, whose rows are these fields of the objects."""
    database = connections[DEFAULT_DB_ALIAS]  # The `connection` proxy would look it up per value.
    if database.vendor == "postgresql":
        # One JSON text costs a fraction of what psycopg takes to quote each value.
        records = [{f.column: getattr(each, f.attname) for f in fields} for each in objects]
        source = f"json_populate_recordset(NULL::{model._meta.db_table}, %s)"
        text = _ENCODER.encode(records).decode()
        return [(f"SELECT {_list_columns(fields)} FROM {source}", [text])]
    rows = [[f.get_db_prep_save(getattr(o, f.attname), database) for f in fields] for o in objects]
    return split_into_batches("VALUES {}", f"({', '.join(['%s'] * len(fields))})", rows)


def split_into_batches(
    statement: str, row_sql: str, rows: Sequence[Sequence[Any]]
) -> Iterator[tuple[str, list[Any]]]:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        batch = rows[start : start + _ROWS_PER_STATEMENT]
        params = [value for row in batch for value in row]
        yield statement.format(", ".join([row_sql] * len(batch))), params


@cache
def _build_select(model: type[Model]) -> str:
    return f"SELECT {_list_columns(model._meta.concrete_fields)} FROM {model._meta.db_table}"


@cache
def _get_converters(model: type[Model]) -> tuple[list[str], list[tuple[int, Callable[[Any], Any]]]]:
    """Return the fields' names, and by position what turns a column's value into its field's."""
    fields, converters = model._meta.concrete_fields, []
    for index, field in enumerate(fields):
        if convert := _CONVERTERS.get(field.get_internal_type()):
            converters.append((index, convert))
    return [field.attname for field in fields], converters


@cache
def _get_inserted_fields(model: type[Model]) -> tuple[_Field, ...]:
    return tuple(field for field in model._meta.concrete_fields if not isinstance(field, AutoField))


def _list_columns(fields: Iterable[_Field]) -> str:
    return ", ".join([f'"{field.column}"' for field in fields])


def _adapt(param: Any, database: Any) -> Any:
    if isinstance(param, set):
        array = _ENCODER.encode(param).decode()
        return f"{{{array[1:-1]}}}" if database.vendor == "postgresql" else array
    return database.ops.adapt_datetimefield_value(param) if isinstance(param, datetime) else param


def _make_aware(value: datetime) -> datetime:
    """Give a time its zone, which SQLite does not store."""
    return value if value.tzinfo else value.replace(tzinfo=UTC)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "BooleanField": bool,
    "DateTimeField": _make_aware,
    "JSONField": json.loads,
    "UUIDField": lambda value: UUID(str(value)),
}
