"""Putting a backup in the database's place. It is one transaction, so a bad file loses nothing."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Field, JSONField, Model

from accounts.models import User
from config.environment import SetupError
from config.ops.backups import archive, schema
from config.ops.running_servers import LEASE_TABLE, is_server_running

_ROWS_AT_ONCE = 200


def restore(
    heading: archive.Heading, body: Iterator[archive.Section | archive.Row], replace: bool
) -> int:
    """Return the number of rows. The tables are left as of the backup's migrations."""
    if not schema.knows(heading.migrations):
        raise archive.too_new()
    _check_unused(replace)
    # SQLite alters tables only with its foreign keys off, and cannot turn them off once begun.
    with connection.constraint_checks_disabled(), transaction.atomic():
        schema.rebuild(heading.migrations)
        try:
            rows = _load(schema.tables_after(heading.migrations), body)
            connection.check_constraints()
        except IntegrityError:
            raise archive.damaged("its rows contradict each other") from None
        # The leases are those of the servers that ran when the backup was made.
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {LEASE_TABLE}")
    return rows


def _check_unused(replace: bool) -> None:
    if is_server_running():
        raise SetupError("A server is using this database. Stop it first.")
    tables = connection.introspection.table_names()
    if not replace and User._meta.db_table in tables and User.objects.exists():
        raise SetupError("This database has players. To erase them all, add --replace.")


def _load(unseen: dict[str, type[Model]], body: Iterator[archive.Section | archive.Row]) -> int:
    loader, rows = None, 0
    for line in body:
        if isinstance(line, archive.Section):
            if loader:
                loader.finish()
            if line.table not in unseen:
                raise archive.damaged("it has a table too many")
            loader = _Loader(unseen.pop(line.table), line)
        elif loader:
            loader.add(line)
            rows += 1
        else:
            raise archive.damaged("a row has no table")
    if unseen or not loader:
        raise archive.damaged("a table is missing")
    loader.finish()
    return rows


class _Loader:
    """Plain SQL, as saving a model would run its defaults and stamps again."""

    def __init__(self, model: type[Model], section: archive.Section) -> None:
        fields, quote = schema.stored_fields(model), connection.ops.quote_name
        if sorted(section.columns) != sorted(fields):
            raise archive.damaged(f"{section.table} has the wrong columns")
        self._model, self._section = model, section
        self._fields = [fields[column] for column in section.columns]
        self._waiting: list[archive.Row] = []
        columns, marks = ", ".join(map(quote, section.columns)), ", ".join(["%s"] * len(fields))
        self._insert = f"INSERT INTO {quote(section.table)} ({columns}) VALUES ({marks})"

    def add(self, row: archive.Row) -> None:
        self._waiting.append(row)
        if len(self._waiting) == _ROWS_AT_ONCE:
            self._flush()

    def finish(self) -> None:
        self._flush()
        if self._model._meta.auto_field:
            schema.continue_ids(self._model, self._section.last_id or 0)

    def _flush(self) -> None:
        try:
            with connection.cursor() as cursor:
                rows = [
                    [_stored(cursor.db, *pair) for pair in zip(self._fields, row, strict=True)]
                    for row in self._waiting
                ]
                cursor.executemany(self._insert, rows)
        except (DataError, OverflowError, TypeError, ValidationError, ValueError):
            # Not the error's text, which quotes the row.
            table = self._section.table
            raise SetupError(f"A value in {table} is damaged, or does not fit here.") from None
        self._waiting.clear()


def _stored(database: Any, field: "Field[Any, Any]", value: object) -> Any:
    if value is None and isinstance(field, JSONField) and not field.null:
        return field.get_db_prep_value(None, database)  # JSON's null, not SQL's.
    return field.get_db_prep_save(field.to_python(value), database)
