import json
import os
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

import pytest

from tests.support.checkout import make_fresh_clone


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_the_game_outside_the_checkout(start_server, tmp_path, source):
    clone, venv = make_fresh_clone(tmp_path), tmp_path / "venv"
    package = f"git+{(tmp_path / 'origin').as_uri()}"
    if source == "wheel":
        subprocess.run([sys.executable, "-m", "build", clone], check=True)
        [package] = (clone / "dist").glob("*.whl")
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    # Borrow this environment's dependencies, to save installing them.
    borrowed = Path(sysconfig.get_path("purelib", "venv", {"base": venv})) / "borrowed.pth"
    borrowed.write_text(sysconfig.get_path("purelib"))
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", package], check=True)

    server = start_server(
        "--workers", "2", command=[scripts / "teahouse"], TEAHOUSE_COMPUTER_SECONDS="0"
    )
    assert "茶馆" in server.request("/", headers={"Accept-Language": "zh-CN"})[1]
    assert server.request("/static/js/table/page.js")[0] == 200
    guest = server.create_guest()
    socket = guest.join(guest.open_table())
    for kind in ("add_bot", "add_bot", "ready"):
        socket.send(kind)
    socket.send("auto", on=True)
    match = socket.wait_for_state(lambda state: state["phase"] == "finished")["match"]
    record = tmp_path / "record.json"
    record.write_text(json.dumps(guest.get(f"/api/matches/{match['id']}")))
    assert json.loads(server.run("verify", "--json", record))["scores"] == match["scores"]
    assert "Traceback" not in server.output
    [installed] = distributions(name="teahouse", path=[str(borrowed.parent)])
    needed = [line for line in installed.requires if "extra ==" not in line]
    listed = (clone / "requirements.txt").read_text().splitlines()
    assert len(needed) == len([line for line in listed if line[:1].isalpha()])
