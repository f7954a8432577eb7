import re
import subprocess
import sys

import polib
import pytest
from django.utils.html import strip_tags

from tests.support.checkout import make_fresh_clone
from tests.support.server import ROOT
from tests.support.services import find_program

CATALOGUES = sorted(path.relative_to(ROOT) for path in ROOT.glob("locale/*/LC_MESSAGES/*.po"))


def get_translation(entry):
    """Return the entry's text. Chinese has only one plural form."""
    return entry.msgstr_plural.get(0, entry.msgstr)


def get_translations(catalogue):
    return {entry.msgid_with_context: get_translation(entry) for entry in catalogue}


@pytest.mark.parametrize("path", CATALOGUES, ids=str)
def test_every_message_is_translated_with_its_placeholders_and_compiled(path):
    source = polib.pofile(ROOT / path)
    for entry in source:
        assert entry.translated(), entry.msgid
        placeholders = [
            set(re.findall(r"%\(\w+\)\w", text)) for text in (entry.msgid, get_translation(entry))
        ]
        assert placeholders[0] == placeholders[1], entry.msgid
    assert get_translations(
        polib.mofile(str((ROOT / path).with_suffix(".mo")))
    ) == get_translations(source)


def test_the_catalogues_hold_every_message_of_the_source(tmp_path):
    find_program("xgettext")
    clone = make_fresh_clone(tmp_path)
    subprocess.run([sys.executable, clone / "scripts/translate.py"], check=True)
    assert len(CATALOGUES) == 4
    for path in CATALOGUES:
        assert get_translations(polib.pofile(clone / path)) == get_translations(
            polib.pofile(ROOT / path)
        )


@pytest.mark.django_db
@pytest.mark.parametrize("language", ["zh-CN", "zh-TW"])
def test_no_english_sentence_is_left_on_the_account_pages(client, language):
    client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    form = {"username": "甲", "email": "x", "password1": "1", "password2": "2"}
    pages = [
        client.post("/accounts/signup/", form),
        client.post("/accounts/signup/", {**form, "password1": "password", "password2": ""}),
        *(client.post("/accounts/login/", {"login": "甲", "password": "1"}) for _ in range(6)),
    ]
    for page in pages:
        assert not re.search("[a-z]+ [a-z]+", strip_tags(page.text)), strip_tags(page.text)
