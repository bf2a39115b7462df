import os
import socket
import tempfile
from pathlib import Path

import pytest

from tests.e2e.client import Client

BINARY = os.environ.get("CC_BIN")


@pytest.fixture
def installed():
    """Makes a client with claude-task installed, whose model follows the given scripts."""
    if not BINARY or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("the client may only run without a network: use `make e2e`", returncode=1)
    clients = []
    # A short path, because the client keeps Unix sockets under it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root:

        def make(before=lambda client: None, **scripts):
            clients.append(client := Client(Path(root), BINARY, scripts))
            before(client)
            client.run("claude-task", "install", "--yes")
            return client

        yield make
        for client in clients:
            print(client.screen())
            client.tmux("kill-server")
        assert [log.read_text() for log in Path(root).rglob("errors.jsonl")] == []
