"""What can be tried of `deploy/` without systemd or a Docker engine."""

import json
import re
import shutil
import subprocess
from ipaddress import ip_address, ip_network

import psutil
import pytest

from tests.support.server import ROOT
from tests.upgrades.site_user import SiteUser

DEPLOY = ROOT / "deploy"


@pytest.mark.slow
def test_the_image_listens_everywhere_and_links_carry_the_address_that_was_asked_for(start_server):
    options = json.loads(re.findall("^CMD (.*)", (DEPLOY / "Dockerfile").read_text(), re.M)[0])
    server = start_server(*options)
    listening = [each.laddr for each in psutil.Process(server.process.pid).net_connections()]
    assert ("0.0.0.0", server.port) in listening
    page = SiteUser(server, "host").submit(f"/t/{server.create_guest().open_table()}").text
    assert set(re.findall(r"(http://[^/]+)/t/\d+", page)) == {server.url}


def test_the_unit_lets_libpq_reach_its_tls_files():
    lines = (DEPLOY / "teahouse@.service").read_text().splitlines()
    # libpq goes on only if they can be read or do not exist, and `yes` denies access instead.
    assert {"User=teahouse", "ProtectHome=tmpfs", "BindReadOnlyPaths=-/home/teahouse"} <= set(lines)


def test_in_compose_each_container_has_its_own_network_and_nginx_finds_the_instances(tmp_path):
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not installed")
    shutil.copy(DEPLOY / "compose.yaml", tmp_path)
    (tmp_path / ".env").write_text("TEAHOUSE_URL=https://tea.example.org\nPOSTGRES_PASSWORD=x\n")
    read = subprocess.check_output([compose, "config", "--format", "json"], cwd=tmp_path)
    services, networks = (json.loads(read)[key] for key in ("services", "networks"))
    assert not any("network_mode" in service for service in services.values())

    def address(name):
        found = services[name]["networks"]["front"]["ipv4_address"]
        assert ip_address(found) in ip_network(networks["front"]["ipam"]["config"][0]["subnet"])
        return found

    shutil.copy(DEPLOY / "nginx.conf", tmp_path / "teahouse.conf")
    script = services["nginx"]["command"][-1].partition("&&")[0].replace("/etc/nginx/", "")
    subprocess.run(["sh", "-c", script], cwd=tmp_path, check=True)
    upstreams = re.findall(r"server (\S+:\d+)", (tmp_path / "nginx.conf").read_text())
    assert upstreams == [f"{address('one')}:8001", f"{address('two')}:8002"]
    for name in ("one", "two"):
        assert services[name]["environment"]["TEAHOUSE_PROXIES"] == address("nginx")
        assert services[name]["command"][:2] == ["--bind", "0.0.0.0"]
