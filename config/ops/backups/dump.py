"""Writing a backup from a snapshot of the database, without blocking its writers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from config.environment import SetupError
from config.ops.backups import archive, schema

_BATCH_SIZE = 200
_SNAPSHOT_TABLE = "game_snapshot"
"""Its rows are left out: they only cache what the tables' logs hold."""


def dump_database(file: IO[bytes]) -> int:
    """Write a backup to the file, and return the number of rows."""
    with _read_snapshot():
        migrations = schema.get_applied_migrations()
        if not migrations:
            raise SetupError("There is no site here. Check TEAHOUSE_DATA and DATABASE_URL.")
        if not schema.are_migrations_known(migrations):
            raise SetupError("A newer Teahouse has used this database. Back it up with that one.")
        return archive.write_archive(file, _generate_lines(migrations))


@contextmanager
def _read_snapshot() -> Iterator[None]:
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


def _generate_lines(migrations: list[schema.MigrationKey]) -> Iterator[archive.Line]:
    made_at = timezone.now().isoformat(timespec="seconds")
    yield archive.Header(archive.FORMAT_VERSION, made_at, settings.SECRET_KEY, migrations)
    for table, model in sorted(schema.get_models_by_table(migrations).items()):
        fields = schema.get_fields_by_column(model)
        yield archive.TableHeader(table, list(fields), schema.get_last_id(model))
        if table == _SNAPSHOT_TABLE:
            continue
        rows = model._base_manager.order_by().values_list(*(f.attname for f in fields.values()))
        yield from map(list, rows.iterator(_BATCH_SIZE))
