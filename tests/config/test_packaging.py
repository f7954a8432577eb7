import json
import os
import subprocess
import sys

import pytest

from tests.support.checkout import fresh_clone


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_the_game_outside_the_checkout(serve, tmp_path, source):
    clone, venv = fresh_clone(tmp_path), tmp_path / "venv"
    package = f"git+{(tmp_path / 'origin').as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", clone], check=True)
        [package] = (clone / "dist").glob("*.whl")
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([scripts / "pip", "install", "--quiet", "--no-compile", package], check=True)

    server = serve("--workers", "2", command=[scripts / "teahouse"], TEAHOUSE_COMPUTER_SECONDS="0")
    assert "茶馆" in server.request("/", headers={"Accept-Language": "zh-CN"})[1]
    assert server.request("/static/js/table/room.js")[0] == 200
    guest = server.guest()
    socket = guest.join(guest.open_table())
    for kind in ("add_bot", "add_bot", "ready", "auto"):
        socket.send(kind, on=True)
    match = socket.until(lambda state: state["phase"] == "finished")["match"]
    record = tmp_path / "record.json"
    record.write_text(json.dumps(guest.get(f"/api/matches/{match['id']}")))
    assert json.loads(server.run("verify", "--json", record))["scores"] == match["scores"]
    assert "Traceback" not in server.output
