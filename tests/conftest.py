import os
import shutil

import pytest
from hypothesis import settings
from lsp_client import Client

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PULL = {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}


@pytest.fixture(scope="session")
def assistant():
    from lm_lsp import Assistant

    loaded = Assistant()
    assert loaded.problem is None
    return loaded


@pytest.fixture(scope="session", params=["utf-8", "utf-16"])
def server(request):
    """A shared server that is pulled for diagnostics, in each position encoding."""
    client = Client()
    client.initialize({**PULL, "general": {"positionEncodings": [request.param]}})
    assert client.capabilities["positionEncoding"] == request.param
    yield client
    client.close()


@pytest.fixture
def start_server():
    clients = []

    def start(capabilities=PULL, options=None, configuration=None):
        clients.append(client := Client())
        client.configuration = configuration
        if capabilities is not None:
            client.initialize(capabilities, options)
        return client

    yield start
    for client in clients:
        client.close()


@pytest.fixture
def model_copy(tmp_path):
    from lm_lsp.assist.models import SHIPPED

    return shutil.copytree(SHIPPED, tmp_path / "models")
