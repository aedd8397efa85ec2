import logging

import pytest
from hypothesis import HealthCheck, Phase, settings

import evlang

# Seeded and quick. For a longer search, which also shrinks what it finds:
# pytest --hypothesis-profile thorough
_QUIET = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile(
    "quick", derandomize=True, max_examples=100, phases=[Phase.generate], **_QUIET
)
settings.register_profile("thorough", max_examples=1000, **_QUIET)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the golden outputs")


@pytest.fixture(autouse=True, scope="session")
def private_home(tmp_path_factory):
    """Keep the grammar cache and the REPL's history out of the developer's own folders."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_STATE_HOME", str(home / "state"))
        yield


@pytest.fixture
def ev(tmp_path, monkeypatch):
    """A fresh interpreter, working in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return evlang.Interpreter()


@pytest.fixture
def notes(caplog):
    """A function that gives the lines that would have gone to standard error so far."""
    caplog.set_level(logging.WARNING, "evlang")
    return lambda: [record.getMessage() for record in caplog.records]


pytest.register_assert_rewrite("batches")
