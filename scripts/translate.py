"""Bring `locale/` up to date with the source, and compile it. Needs GNU gettext.

Run it, translate the new entries in the .po files, and run it again.
"""

import os
import subprocess
import sys
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parents[1]
SKIPPED = ["node_modules", "tests", "scripts", "data", "dist"]


def main() -> None:
    os.chdir(ROOT)
    options = ["--all", "--no-location", "--no-obsolete", *(f"--ignore={name}" for name in SKIPPED)]
    for domain in ("django", "djangojs"):
        command = [sys.executable, "manage.py", "makemessages", "--domain", domain, *options]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    for path in Path("locale").glob("*/LC_MESSAGES/*.po"):
        catalogue = polib.pofile(str(path), wrapwidth=100)
        # A date would make every run a change.
        catalogue.metadata.pop("POT-Creation-Date", None)
        catalogue.save()
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        for entry in catalogue:
            if not entry.translated():
                print(f"{path}: {entry.msgid}")


if __name__ == "__main__":
    main()
