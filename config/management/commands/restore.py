import os
import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.core.management.commands import migrate

from config.environment import SetupError
from config.ops.backups import archive
from config.ops.backups.restore import restore_database
from config.ops.private_files import create_private_file
from config.server.migration_lock import migration_lock
from game.records.text_input import replace_unprintable


class Command(BaseCommand):
    help = "Load a backup, from SQLite or PostgreSQL, into this database. Stop its servers first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a file that `backup` wrote, or - for stdin")
        parser.add_argument("--replace", action="store_true", help="erase what is there now")

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        try:
            with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as source:
                self._restore(source, replace)
        except OSError as error:
            raise SetupError(f"Cannot use {error.filename or file}: {error.strerror}.") from None

    def _restore(self, source: IO[bytes], replace: bool) -> None:
        header, body = archive.read_archive(source)
        with migration_lock():
            # The key is written first and renamed last, so that it changes only with the rows.
            with create_private_file(settings.TEAHOUSE_DATA / "secret_key") as key:
                key.write(header.secret_key.encode())
                key.flush()
                rows = restore_database(header, body, replace)
            # Use Django's own command. Ours would take the lock again, and copy the database.
            call_command(migrate.Command(), interactive=False, verbosity=0)
        self.stdout.write(f"Restored {rows} rows, as of {replace_unprintable(header.made_at)}.")
        if os.environ.get("TEAHOUSE_SECRET_KEY", "") not in ("", header.secret_key):
            self.stderr.write(
                "TEAHOUSE_SECRET_KEY is not the backup's key, so everyone is logged out and guests "
                f"lose their points. Set it to the text of {settings.TEAHOUSE_DATA / 'secret_key'}."
            )
