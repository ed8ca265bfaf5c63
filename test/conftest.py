import gc
import os

import pytest
from hypothesis import settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A bare `musher stop` reaches every guard in the shell's domain, and a test must never reach a real robot.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
for name in (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "MUSHER_MODEL",
    "OPENAI_API_KEY",
    "OPENAI_API_VERSION",
    "OPENAI_BASE_URL",
    "AZURE_OPENAI_ENDPOINT",
    "MUSHER_MODEL_DEADLINE",
    "MUSHER_CONSOLE_TOKEN",
    "MUSHER_WHISPER",
    "MUSHER_VOICE",
):
    os.environ.pop(name, None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# By default, a tenth of the tests' time goes on collecting garbage among all the modules that they import.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("long"):
            item.add_marker(pytest.mark.timeout(1800))


@pytest.fixture(scope="session")
def husky():
    from musher.base.files.documents import Documents
    from musher.base.robot_profile_file import load_robot

    return load_robot(Documents().locate("husky_a200", "robots"), Documents())


@pytest.fixture
def scripted(monkeypatch):
    from support.model_server import ScriptedServer

    server = ScriptedServer()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield server
    server.close()
