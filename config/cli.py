"""The `teahouse` command: serve the site, or run any Django command."""

import io
import os
import sys

from config.environment import SetupError

# A host may run these before the first `serve`, so they migrate the database first.
_COMMANDS_NEEDING_DATABASE = ("audit", "changepassword", "createsuperuser", "dumpdata", "shell")


def main() -> None:
    """Run the command named on the command line, or `serve` if there is none."""
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "serve")
    manage(arguments)


def manage(arguments: list[str]) -> None:
    """Run a command. A SetupError ends it with one line instead of a traceback."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Windows pipe's encoding lacks most characters.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        _run_command(arguments)
    except SetupError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _run_command(arguments: list[str]) -> None:
    command = arguments[0] if arguments else "help"
    if command == "serve":
        from config.server.serve import serve

        serve(arguments[1:])
        return
    if command == "test":
        raise SetupError("The tests run from a checkout: python3 run.py test")

    from django.core.management import execute_from_command_line

    from config.server.database import prepare_database

    if command in _COMMANDS_NEEDING_DATABASE:
        prepare_database()
    execute_from_command_line(["teahouse", *arguments])
