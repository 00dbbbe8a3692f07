"""Fixtures and settings for the whole suite."""

import os
import signal
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

# A shell starts background jobs with Ctrl-C ignored, and the tests that press it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)
matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

if "FAMHAP_TEST_DATA" in os.environ:
    os.environ["FAMHAP_TEST_DATA"] = str(Path(os.environ["FAMHAP_TEST_DATA"]).resolve())
    os.environ["FAMHAP_CACHE"] = str(Path(os.environ["FAMHAP_TEST_DATA"], "downloads"))


@pytest.fixture(scope="session")
def data():
    """The folder of real and simulated inputs, which the project does not carry."""
    if "FAMHAP_TEST_DATA" not in os.environ:
        pytest.skip("needs the shared data: set FAMHAP_TEST_DATA to its folder")
    return Path(os.environ["FAMHAP_TEST_DATA"])


@pytest.fixture(scope="session")
def reference(data):
    """The folder of other programs' results on those inputs."""
    return data.parent / "reference"


@pytest.fixture
def cli(capsys):
    """Run the command line in this process, and return its exit code, output and error text."""
    from famhap.cli.main import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code or 0, *capsys.readouterr())

    return run
