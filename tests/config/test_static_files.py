"""Versioned static files: what a page's head asks for, and how the server answers."""

import re
from threading import get_ident

import pytest
import requests
from asgiref.sync import async_to_sync
from django.conf import settings
from django.template import Context, Template
from django.templatetags.static import static
from django.utils import translation

from config import static_files
from config.http import static_cache
from tests.support.checkout import copy_source
from tests.support.nginx import Nginx
from tests.support.server import ROOT

OTHER_VERSION = "/static/0123456789ab/"


def fetch(server, path, method="GET", **headers):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, server.url + path, headers=headers)


def render_head(*modules, game=""):
    scripts = "".join(f'<script src="{static(name)}" type="module"></script>' for name in modules)
    source = "{% load page_head %}{% optimize_head game %}" + scripts + "{% endoptimize_head %}"
    return Template(source).render(Context({"game": game}))


def find_version_prefix(server):
    return re.search(r"/static/\w+/", server.request("/")[1])[0]


def test_a_file_is_compressed_for_those_who_ask_and_kept_for_a_year(shared_server):
    path = static("js/dom.js")
    zipped, plain = (
        fetch(shared_server, path, **{"Accept-Encoding": name}) for name in ("gzip", "identity")
    )
    assert zipped.text == plain.text
    assert "export function html" in plain.text
    assert int(zipped.headers["Content-Length"]) < len(plain.content) / 2
    assert "Content-Encoding" not in plain.headers
    assert zipped.headers["Cache-Control"] == "max-age=31536000, immutable"
    assert zipped.headers["Vary"] == "Accept-Encoding"
    assert zipped.headers["Content-Type"] == "text/javascript; charset=utf-8"
    assert zipped.headers["X-Content-Type-Options"] == "nosniff"


def test_a_page_has_one_style_sheet_which_holds_its_own_in_order(shared_server):
    (path,) = re.findall(r'rel="stylesheet" href="(.+?)"', shared_server.request("/")[1])
    stems = re.search(r"css/(.+)\.css", path)[1].split("+")
    assert stems[:2] == ["base", "components"]
    parts = [fetch(shared_server, static(f"css/{stem}.css")).text for stem in stems]
    assert fetch(shared_server, path).text == "\n".join(parts)


def test_style_sheets_are_joined_away_from_the_event_loop(rf, monkeypatch):
    monkeypatch.setattr(static_files, "read_files", dict)
    middleware, threads = static_cache.StaticCacheMiddleware(None), []
    monkeypatch.setattr(static_cache, "_join_sheets", lambda _name: threads.append(get_ident()))

    async def ask():
        await middleware(rf.get(static("css/table+base.css")))
        return get_ident()

    loop_thread = async_to_sync(ask)()
    assert len(threads) == 1
    assert threads != [loop_thread]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"{OTHER_VERSION}js/dom.js", 404),
        (f"{OTHER_VERSION}css/base+components.css", 404),
        (f"{settings.STATIC_URL}css/base+missing.css", 404),
        (f"{settings.STATIC_URL}img/missing.svg", 404),
        (f"{OTHER_VERSION}img/avatars/fox.svg", 200),
        (f"{settings.STATIC_URL}admin/css/base.css", 200),
        ("/static/img/avatars/fox.svg", 200),
    ],
)
def test_nothing_else_is_kept_and_code_of_another_version_is_gone(shared_server, path, status):
    response = fetch(shared_server, path)
    assert response.status_code == status
    assert not re.search("immutable|max-age=[1-9]", response.headers.get("Cache-Control", ""))


def test_a_head_preloads_what_its_modules_import_and_the_board_of_its_game():
    preloaded = re.findall(
        r'preload" href=".+?/js/(.+?)"', render_head("js/lesson.js", game="wuhu")
    )
    assert {"lesson.js", "text.js", "games/wuhu/game.js", "boards/drawing.js"} <= set(preloaded)
    assert len(preloaded) == len(set(preloaded))
    assert "games/gomoku/game.js" not in preloaded
    assert "game.js" not in render_head("js/time_zone.js", game="wuhu")


def test_a_head_gets_the_translations_of_its_language_if_it_needs_them(shared_server):
    with translation.override("zh-hant"):
        (path,) = re.findall(r'src="(\S+)" defer', render_head("js/players.js"))
        assert "defer" not in render_head("js/time_zone.js")
    assert "烏龍".encode("unicode_escape") in fetch(shared_server, path).content


def test_only_comments_that_begin_a_line_are_stripped_and_lines_keep_their_numbers():
    code = b'/**\r\n * a\r\n */\r\n  // b\n  f("//c", `/* d */`);\n  /** @type {E} */ (e).g();\n'
    assert static_files.strip_comments(code) == b'\n\n\r\n\n  f("//c", `/* d */`);\n (e).g();\n'


def test_no_template_literal_has_a_line_that_would_be_stripped():
    for path in (ROOT / "static/js").rglob("*.js"):
        code, backticks = path.read_bytes(), 0
        stripped = static_files.strip_comments(code).split(b"\n")
        for before, after in zip(code.split(b"\n"), stripped, strict=True):
            assert before == after or backticks % 2 == 0, (path, before)
            backticks += after.count(b"`")


@pytest.mark.slow
def test_behind_nginx_two_versions_each_serve_their_own_files(start_server, tmp_path):
    command = copy_source(tmp_path / "source")
    script = tmp_path / "source/static/js/dom.js"
    old = start_server()
    script.write_text("// Edited.\nedited();")
    script.with_name("added.js").write_text("added();")
    new = start_server(command=command)
    script.write_text("editedUnderTheServer();")
    old_prefix, new_prefix = find_version_prefix(old), find_version_prefix(new)
    with Nginx(old, new) as nginx, nginx.session() as session:
        for _ in range(4):
            assert "export function" in session.get(f"{nginx.url}{old_prefix}js/dom.js").text
            assert session.get(f"{nginx.url}{new_prefix}js/dom.js").text == "\nedited();"
            assert session.get(f"{nginx.url}{new_prefix}js/added.js").text == "added();"
        assert session.get(f"{nginx.url}{OTHER_VERSION}js/dom.js").status_code == 404
