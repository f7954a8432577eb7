import re
import subprocess
import sys

import polib
import pytest

from tests.support.checkout import fresh_clone
from tests.support.server import ROOT
from tests.support.services import program

CATALOGUES = sorted(path.relative_to(ROOT) for path in ROOT.glob("locale/*/LC_MESSAGES/*.po"))


def pairs(catalogue):
    return {entry.msgid_with_context: entry.msgstr for entry in catalogue}


@pytest.mark.parametrize("path", CATALOGUES, ids=str)
def test_every_message_is_translated_with_its_places_and_compiled(path):
    source = polib.pofile(ROOT / path)
    for entry in source:
        assert entry.translated(), entry.msgid
        places = [set(re.findall(r"%\(\w+\)\w", text)) for text in (entry.msgid, entry.msgstr)]
        assert places[0] == places[1], entry.msgid
    assert pairs(polib.mofile(str((ROOT / path).with_suffix(".mo")))) == pairs(source)


def test_the_catalogues_hold_every_message_of_the_source(tmp_path):
    program("xgettext")
    clone = fresh_clone(tmp_path)
    subprocess.run([sys.executable, clone / "scripts/translate.py"], check=True)
    assert len(CATALOGUES) == 4
    for path in CATALOGUES:
        assert pairs(polib.pofile(clone / path)) == pairs(polib.pofile(ROOT / path))
