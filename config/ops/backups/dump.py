"""Copying one moment of the database, without holding up those who write to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from config.environment import SetupError
from config.ops.backups import archive, schema

_ROWS_AT_ONCE = 200


def save(file: IO[bytes]) -> int:
    """Return the number of rows."""
    end = archive.End(rows=0)
    with _snapshot():
        migrations = schema.applied_migrations()
        if not migrations:
            raise SetupError("There is no site here. Check TEAHOUSE_DATA and DATABASE_URL.")
        if not schema.knows(migrations):
            raise SetupError("A newer Teahouse has used this database. Back it up with that one.")
        archive.write(file, _lines(migrations, end))
    return end.rows


@contextmanager
def _snapshot() -> Iterator[None]:
    # Django's own transaction would take SQLite's write lock, and so stop every table.
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                connection.rollback()
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield


def _lines(migrations: list[schema.Migration], end: archive.End) -> Iterator[archive.Line]:
    made_at = timezone.now().isoformat(timespec="seconds")
    yield archive.Heading(archive.FORMAT, made_at, settings.SECRET_KEY, migrations)
    for table, model in sorted(schema.tables_after(migrations).items()):
        fields = schema.stored_fields(model)
        yield archive.Section(table, list(fields), schema.last_id(model))
        rows = model._base_manager.order_by().values_list(*(f.attname for f in fields.values()))
        for row in rows.iterator(_ROWS_AT_ONCE):
            end.rows += 1
            yield list(row)
    yield end
