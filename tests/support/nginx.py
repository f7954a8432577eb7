"""Run a real nginx with `deploy/nginx.conf`, changed only in its ports and paths."""

import shutil
import ssl
import subprocess
import tempfile
from pathlib import Path

import requests
from websockets.asyncio.client import connect

from tests.support.client import ApiClient
from tests.support.server import ROOT
from tests.support.services import find_free_port, find_program, is_listening, wait_until


class Nginx:
    def __init__(self, first, second):
        self.port, self.plain_port = find_free_port(), find_free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self._instances = first.port, second.port

    def __enter__(self):
        # Not pytest's folder, which nginx's workers may not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="teahouse-nginx-"))
        self.folder.chmod(0o755)
        self._make_certificate()
        (self.folder / "nginx.conf").write_text(self._build_config())
        nginx = find_program("nginx", "/usr/sbin/nginx")
        self.process = subprocess.Popen(
            [nginx, "-c", self.folder / "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
        )
        wait_until(lambda: is_listening(self.port))
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
        print(self.logs)
        shutil.rmtree(self.folder)

    @property
    def logs(self):
        return "".join(log.read_text() for log in self.folder.glob("*.log"))

    def session(self):
        session = requests.Session()
        session.trust_env, session.verify = False, str(self.folder / "tls/fullchain.pem")
        return session

    def request(self, path, body=None, headers=None):
        with self.session() as session:
            method = "GET" if body is None else "POST"
            response = session.request(method, self.url + path, json=body, headers=headers)
        return response.status_code, response.json()

    def create_guest(self):
        return ApiClient(self, **self.request("/api/guests", {})[1])

    def connect(self, code, guest):
        """Open a table's socket with the asyncio client, as the threaded one can hang on TLS."""
        url = f"wss://127.0.0.1:{self.port}/ws/tables/{code}"
        return connect(url, ssl=self.tls, additional_headers=guest.headers, proxy=None)

    def _build_config(self):
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temp_paths = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in kinds)
        text = (ROOT / "deploy/nginx.conf").read_text()
        for original, replacement in {
            "127.0.0.1:8001 ": f"127.0.0.1:{self._instances[0]} ",
            "127.0.0.1:8002 ": f"127.0.0.1:{self._instances[1]} ",
            "listen 80;": f"listen 127.0.0.1:{self.plain_port};",
            "listen 443 ": f"listen 127.0.0.1:{self.port} ",
            "/run/": f"{self.folder}/",
            "/var/log/nginx/": f"{self.folder}/",
            "http {": "http {" + temp_paths,
        }.items():
            assert original in text
            text = text.replace(original, replacement)
        return text

    def _make_certificate(self):
        (self.folder / "tls").mkdir()
        request = (
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=teahouse "
            "-addext subjectAltName=IP:127.0.0.1 -keyout tls/privkey.pem -out tls/fullchain.pem"
        )
        command = [find_program("openssl"), *request.split()]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=self.folder / "tls/fullchain.pem")
