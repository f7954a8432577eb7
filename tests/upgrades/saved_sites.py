"""The sites in `releases/`, each as a release left it. `make.py` saves them."""

import gzip
import json
from pathlib import Path

RELEASES = Path(__file__).parent / "releases"
FIRST_RELEASE = RELEASES / "0a78683"

# What the users of every saved site have typed.
EMAIL = "north@example.org"
MOTTO = "茶要趁热"
SEASON = "Spring cup"
RUDE_LINE = "you play like a cup"


def load_facts(release):
    """Return what the site's users had seen when it was saved."""
    return json.loads((release / "facts.json").read_text("utf-8"))


def unpack(release, data):
    """Put the site's database and secret key in a data folder."""
    database = gzip.decompress((release / "teahouse.sqlite3.gz").read_bytes())
    (data / "teahouse.sqlite3").write_bytes(database)
    (data / "secret_key").write_text(load_facts(release)["secret_key"])
