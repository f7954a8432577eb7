import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand
from django.db import Error

from config.environment import SetupError
from config.ops.backups.dump import dump_database
from config.ops.private_files import create_private_file
from config.server.migration_lock import database_setup_error


class Command(BaseCommand):
    help = "Copy the database and the secret key into one file. It is safe while people play."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a new file, such as site.jsonl.gz, or - for stdout")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            rows = _dump_to_stdout() if file == "-" else _dump_to_file(Path(file))
        except OSError as error:
            raise SetupError(f"Cannot write {file}: {error.strerror}.") from None
        except Error as error:
            raise database_setup_error(error) from None
        print(f"Saved {rows} rows and the secret key. Keep the file private.", file=sys.stderr)


def _dump_to_stdout() -> int:
    if sys.stdout.isatty():
        raise SetupError("A backup is not text. Redirect it, or name a file.")
    rows = dump_database(sys.stdout.buffer)
    sys.stdout.buffer.flush()
    return rows


def _dump_to_file(path: Path) -> int:
    if path.exists():
        raise SetupError(f"{path} exists already. Name a new file.")
    with create_private_file(path) as file:
        return dump_database(file)
