import os
import shutil
import tempfile

import pytest
from hypothesis import settings
from lsp_client import Client

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# The hub's cache stays where it is, with the reranker in it if that has been downloaded.
_CACHE = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
os.environ.setdefault("HF_HOME", os.path.join(_CACHE, "huggingface"))
# No test may read or change the real user's settings and dictionary.
USER_FOLDERS = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
_EMPTY = tempfile.TemporaryDirectory()
os.environ.update(dict.fromkeys(USER_FOLDERS, _EMPTY.name))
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
def user(tmp_path, monkeypatch):
    """The files of a new user."""
    from lm_lsp.project.places import user_files

    for name in USER_FOLDERS:
        monkeypatch.setenv(name, str(tmp_path / "user"))
    user_files().config.parent.mkdir(parents=True)
    return user_files()


@pytest.fixture
def root(tmp_path, user):
    """An empty repository."""
    (tmp_path / "project" / ".git").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def model_copy(tmp_path):
    from lm_lsp.assist.models import SHIPPED

    return shutil.copytree(SHIPPED, tmp_path / "models")
