"""The undocumented parts of other libraries that `config` relies on.

Before raising a library's cap, run these with its new release, and then the slow tests of
`tests/config` and `tests/faults/test_rude_clients.py`, which check what these parts do.
"""

import inspect
import pkgutil
import re
import tomllib

import pytest
from packaging.requirements import Requirement

from tests.support.server import ROOT

INTERNALS = {
    # config/server/daphne_server.py
    "autobahn.websocket.protocol": ["pformat"],
    "autobahn.websocket.protocol:WebSocketProtocol": ["dropConnection", "trafficStats"],
    "autobahn.websocket.protocol:WebSocketServerFactory": ["closeHandshakeTimeout"],
    "autobahn.websocket.protocol:TrafficStats": ["outgoingOctetsWireLevel"],
    "daphne.http_protocol:WebRequest": ["handle_exception"],
    "daphne.server:Server": [
        "endpoints",
        "http_factory",
        "listen_success",
        "run",
        "stop",
        "ws_factory",
    ],
    "daphne.ws_protocol:WebSocketProtocol": ["application_queue", "unregisterProducer"],
    "twisted.internet.tcp:Port": ["doRead", "numberAccepts"],
    "twisted.web.http:HTTPChannel": ["requestFactory"],
    "twisted.web.http:Request": ["handleContentChunk"],
    # config/server/uvicorn_server.py
    "uvicorn:Server": ["server_state", "servers", "shutdown", "startup"],
    "uvicorn.protocols.http.h11_impl:H11Protocol": ["config", "connections", "server_state"],
    "uvicorn.protocols.websockets.websockets_sansio_impl": ["WebSocketsSansIOProtocol"],
    "uvicorn.protocols.websockets.websockets_sansio_impl:WebSocketsSansIOProtocol": [
        "conn",
        "handle_connect",
        "handle_text",
        "loop",
        "ping_interval",
        "ping_timer",
        "queue",
        "request",
        "response",
        "schedule_ping",
        "scope",
        "send_keepalive_ping",
        "start_keepalive",
        "transport",
        "writable",
    ],
    # config/http/handler.py
    "django.core.handlers.asgi:ASGIHandler": [
        "create_request",
        "get_response",
        "get_response_async",
        "load_middleware",
    ],
    # config/ops/backups/schema.py
    "django.db.migrations.executor:MigrationExecutor": ["loader", "migrate", "migration_plan"],
    "django.db.migrations.graph:MigrationGraph": ["leaf_nodes", "nodes"],
    "django.db.migrations.loader:MigrationLoader": [
        "applied_migrations",
        "disk_migrations",
        "graph",
        "migrated_apps",
        "project_state",
    ],
    "django.db.models.options:Options": ["auto_field", "local_concrete_fields"],
    # config/ops/backups/restore.py
    "django.db.backends.base.base:BaseDatabaseWrapper": [
        "check_constraints",
        "constraint_checks_disabled",
    ],
    # config/server/database.py
    "django.utils.timezone:get_default_timezone": ["cache_clear"],
}


def has_attribute(owner, name):
    """Return whether it has the attribute, or is a class that sets it on its instances."""
    classes = getattr(owner, "__mro__", [object])[:-1]
    assignment = re.compile(rf"\bself\.{name}(: .+)? = ")
    return hasattr(owner, name) or any(assignment.search(inspect.getsource(c)) for c in classes)


@pytest.mark.parametrize("path", INTERNALS)
def test_the_library_still_has_the_internals_that_we_use(path):
    owner = pkgutil.resolve_name(path)
    assert [name for name in INTERNALS[path] if not has_attribute(owner, name)] == []
    assert not has_attribute(owner, "no_such_attribute")


@pytest.mark.parametrize("library", sorted({re.split("[.:]", path)[0] for path in INTERNALS}))
def test_the_library_is_capped_at_a_minor_version(library):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    lines += project["optional-dependencies"]["uvicorn"]
    requirements = [Requirement(line) for line in lines if line[:1].isalpha()]
    [requirement] = [each for each in requirements if each.name == library and not each.marker]
    [cap] = [each.version for each in requirement.specifier if each.operator == "<"]
    assert "." in cap
