"""Save a site that a release has made, for `test_old_sites.py`.

After each release, run `.venv/bin/python -m tests.upgrades.make REVISION` and commit the folder.
The release's own code makes the site, through its pages and sockets.
"""

import gzip
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from tests.support.client import start_match
from tests.support.photos import make_sideways_photo
from tests.support.server import ROOT, Server
from tests.upgrades.saved_sites import (
    EMAIL,
    MOTTO,
    RELEASES,
    RUDE_LINE,
    SEASON,
)
from tests.upgrades.site_user import PASSWORD, SiteUser, play_for_users

_VARIABLES = {
    "TEAHOUSE_RATE_LIMITS": "off",
    "TEAHOUSE_SEARCH": "off",
    "TEAHOUSE_COMPUTER_SECONDS": "0",
}
# Without this, logins and guests would expire as the saved site ages.
_NEVER_EXPIRE = """
UPDATE django_session SET expire_date = '2200-01-01 00:00:00';
UPDATE accounts_user SET last_seen_on = '2200-01-01' WHERE is_guest;
"""


def main(revision):
    folder = RELEASES / revision
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as temporary:
        code, data = Path(temporary, "code"), Path(temporary, "data")
        code.mkdir()
        export = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=export, cwd=code, check=True)
        start = f"import sys; sys.path.insert(0, {str(code)!r}); import config.cli as c; c.main()"
        file = data / "teahouse.sqlite3"
        with Server(data, command=[sys.executable, "-c", start], **_VARIABLES) as server:
            facts = populate_site(server)
            with closing(sqlite3.connect(file)) as database:
                database.executescript(_NEVER_EXPIRE)
            server.run("backup", folder / "backup.jsonl.gz")
            server.run("audit")
            server.process.terminate()
            server.process.wait()
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (folder / "teahouse.sqlite3.gz").write_bytes(gzip.compress(file.read_bytes()))
        facts["secret_key"] = (data / "secret_key").read_text()
    (folder / "facts.json").write_text(json.dumps(facts, ensure_ascii=False) + "\n", "utf-8")


def populate_site(server):
    """Use the site, and return what its players have seen."""
    admin = create_admin(server)
    admin.submit("/admin/accounts/season/add/", name=SEASON)
    north, south, west = (sign_up(server, name) for name in ("north", "南风", "west"))
    profile = {"username": "north", "avatar": "fox", "motto": MOTTO, "email": EMAIL}
    photo = {"photo": ("me.jpg", make_sideways_photo())}
    saved = north.submit("/accounts/profile/", photo, password=PASSWORD, **profile)
    north.post("/api/me/daily")
    bot_page = north.submit("/accounts/tokens/", bot_name="owl").url.removeprefix(server.url)
    owl = SiteUser(server, "owl", create_token(north, bot_page))
    guests = [
        SiteUser(server, name, server.create_guest(name).token) for name in ("ann", "bo", "小陈")
    ]
    south.post("/api/me/blocks", name="bo")

    finished = [
        play_whole_match([north, south], game="gomoku"),
        play_whole_match([south, north], game="gomoku"),
        play_whole_match([west, south], game="gomoku"),
        play_whole_match([north, south, west], game="doudizhu"),
        play_whole_match(guests[:2], game="gomoku", public=False),
    ]
    void = {"action": "void", "_selected_action": finished[0], "request_id": uuid4()}
    admin.submit("/admin/game/match/", note="agreed beforehand", **void)
    west.submit("/accounts/delete/", name="west", password=PASSWORD)

    playing = [
        play_opening([north, south], 4, game="gomoku", turn_seconds=300),
        play_opening(guests, 5, game="doudizhu", turn_seconds=300),
        play_opening([guests[0], owl], 3, game="bigtwo", turn_seconds=0),
        play_opening(guests[1:], 9, game="wuhu", total_seconds=300, increment_seconds=5),
    ]
    seeker = SiteUser(server, "seeker")
    seeker.submit("/quick", game="gomoku", name="seeker")
    photo_path = re.search(r"/avatars/photo-[\w-]+", saved.text)[0]
    return {
        "people": {p.name: read_account(p) for p in (admin, north, south, owl, *guests, seeker)},
        "deleted": {"token": west.token},
        "photo": {"path": photo_path, "bytes": len(north.page(photo_path).content)},
        "records": {match: north.get(f"/api/matches/{match}") for match in finished},
        "playing": playing,
        "quick_table": wait_at_quick_table(seeker),
    }


def create_admin(server):
    arguments = ["--noinput", "--username", "admin"]
    server.run("createsuperuser", *arguments, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    admin = SiteUser(server, "admin")
    admin.submit("/accounts/login/", login="admin", password=PASSWORD)
    return admin


def sign_up(server, name):
    member = SiteUser(server, name)
    member.submit("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)
    member.token = create_token(member, "/accounts/tokens/")
    return member


def create_token(member, page):
    return re.search(r'class="token">(.*?)<', member.submit(page, token_name="laptop").text)[1]


def open_and_start(people, **terms):
    code = people[0].open_table(**terms)
    sockets = [person.join(code) for person in people]
    for _ in range(sockets[-1].state["seats"].count(None)):
        sockets[0].send("add_bot")
    start_match(sockets)
    return code, dict(enumerate(sockets))


def play_whole_match(people, **terms):
    """Play a match in which the second player reports the first, and return its id."""
    code, sockets = open_and_start(people, turn_seconds=0, **terms)
    sockets[0].send("chat", text=RUDE_LINE)
    people[1].post(f"/api/tables/{code}/reports", line=sockets[1].wait_for_frame("chat")["id"])
    match = play_for_users(sockets)
    for socket in sockets.values():
        socket.send("leave")
        socket.wait_for_close()
    return match["id"]


def play_opening(people, plies, **terms):
    """Play the first moves of a match, and return what each player then sees."""
    code, sockets = open_and_start(people, **terms)
    play_for_users(sockets, plies)
    ply = sockets[0].wait_for_state(lambda state: state["match"]["turn"] in sockets)["match"]["ply"]
    seen = [
        s.wait_for_state(lambda state: state["match"]["ply"] == ply)["match"]
        for s in sockets.values()
    ]
    return {"code": code, "people": [person.name for person in people], "seen": seen}


def wait_at_quick_table(seeker):
    """Return the table's code, or None if this release has a queue, which keeps no one for long."""
    url = seeker.submit("/quick", game="gomoku").url
    if url.endswith("/quick/gomoku/"):
        return None
    code = re.search(r"/t/(\d+)", url)[1]
    socket = seeker.join(code)
    socket.send("ready", ready=True)
    socket.wait_until_idle()
    return code


def read_account(person):
    me, ledger = person.get("/api/me"), person.ledger()
    return {"token": person.token, "cookie": person.cookie, "me": me, "ledger": ledger}


if __name__ == "__main__":
    main(sys.argv[1])
