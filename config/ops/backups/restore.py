"""Replacing the database with a backup, in one transaction, so that a bad file loses nothing."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Field, JSONField, Model

from accounts.models import User
from config.environment import SetupError
from config.ops.backups import archive, schema
from config.ops.running_servers import LEASE_TABLE, is_server_running

_BATCH_SIZE = 200


def restore_database(header: archive.Header, body: archive.Body, replace: bool) -> int:
    """Load the backup, and return the number of rows. The caller migrates afterwards."""
    if not schema.are_migrations_known(header.migrations):
        raise archive.too_new_error()
    _check_database_is_unused(replace)
    # SQLite alters tables only with its foreign keys off, and a transaction cannot turn them off.
    with connection.constraint_checks_disabled(), transaction.atomic():
        schema.recreate_tables(header.migrations)
        try:
            rows = _load_tables(schema.get_models_by_table(header.migrations), body)
            connection.check_constraints()
        except IntegrityError:
            raise archive.damaged_error("its rows contradict each other") from None
        # The leases are those of the servers that ran when the backup was made.
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {LEASE_TABLE}")
    return rows


def _check_database_is_unused(replace: bool) -> None:
    if is_server_running():
        raise SetupError("A server is using this database. Stop it first.")
    tables = connection.introspection.table_names()
    if not replace and User._meta.db_table in tables and User.objects.exists():
        raise SetupError("This database has players. To erase them all, add --replace.")


def _load_tables(models_left: dict[str, type[Model]], body: archive.Body) -> int:
    loader, rows = None, 0
    for line in body:
        if isinstance(line, archive.TableHeader):
            if loader:
                loader.finish()
            if line.table not in models_left:
                raise archive.damaged_error("it has a table too many")
            loader = _TableLoader(models_left.pop(line.table), line)
        elif loader:
            loader.add(line)
            rows += 1
        else:
            raise archive.damaged_error("a row has no table")
    if models_left or not loader:
        raise archive.damaged_error("a table is missing")
    loader.finish()
    return rows


class _TableLoader:
    """Inserts one table's rows with plain SQL. The ORM would set defaults and timestamps again."""

    def __init__(self, model: type[Model], header: archive.TableHeader) -> None:
        fields, quote = schema.get_fields_by_column(model), connection.ops.quote_name
        if sorted(header.columns) != sorted(fields):
            raise archive.damaged_error(f"{header.table} has the wrong columns")
        self._model, self._header = model, header
        self._fields = [fields[column] for column in header.columns]
        self._batch: list[archive.Row] = []
        columns = ", ".join(map(quote, header.columns))
        placeholders = ", ".join(["%s"] * len(fields))
        self._insert_sql = f"INSERT INTO {quote(header.table)} ({columns}) VALUES ({placeholders})"

    def add(self, row: archive.Row) -> None:
        self._batch.append(row)
        if len(self._batch) == _BATCH_SIZE:
            self._flush()

    def finish(self) -> None:
        self._flush()
        schema.reset_id_sequence(self._model, self._header.last_id or 0)

    def _flush(self) -> None:
        try:
            with connection.cursor() as cursor:
                rows = [
                    [_to_db_value(cursor.db, *pair) for pair in zip(self._fields, row, strict=True)]
                    for row in self._batch
                ]
                cursor.executemany(self._insert_sql, rows)
        except (DataError, OverflowError, TypeError, ValidationError, ValueError):
            # Leave out the error's text, which quotes the row.
            table = self._header.table
            raise SetupError(f"A value in {table} is damaged, or does not fit here.") from None
        self._batch.clear()


def _to_db_value(database: Any, field: "Field[Any, Any]", value: object) -> Any:
    if value is None and isinstance(field, JSONField) and not field.null:
        return field.get_db_prep_value(None, database)  # JSON's null, not SQL's.
    return field.get_db_prep_save(field.to_python(value), database)
