"""The simulated examples, and downloads from a server of the tests' own."""

import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

import famhap as fh
from famhap import datasets

TABLE = b"DYS19\tDYS390\tn\n14\t24\t2\n15\t23\t1\n"


def test_simulated_examples_follow_their_seed():
    one, again, other = (datasets.simulated_families(50, seed=seed).fingerprint() for seed in (1, 1, 2))
    assert one == again != other
    one, again, other = (datasets.simulated_ystr(50, seed=seed).to_frame() for seed in (1, 1, 2))
    assert one.equals(again) and not one.equals(other)


def test_public_data_equal_the_text_files(data):
    crohn, from_ped = datasets.crohn(), fh.read_families(data / "families" / "crohn.ped")
    assert np.array_equal(crohn.calls().codes, from_ped.calls().codes)
    assert np.array_equal(crohn.pedigree.trios.child, from_ped.pedigree.trios.child)
    assert datasets.danes().to_frame().equals(fh.read_ystr(data / "ystr" / "danes.csv").to_frame())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The file that stands for the Danish data."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setitem(datasets._DOWNLOADS, "danes.txt", (address, hashlib.sha256(TABLE).hexdigest()))
    monkeypatch.setenv("FAMHAP_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path / "danes.txt"
    server.shutdown()
    server.server_close()


def test_a_download_is_kept(served):
    served.write_bytes(TABLE)
    assert datasets.danes().n_men == 3
    served.unlink()
    assert datasets.danes().n_men == 3


def test_a_failed_or_altered_download_is_refused(served):
    with pytest.raises(fh.InputError, match="cannot be fetched"):
        datasets.danes()
    served.write_bytes(TABLE + b"16\t22\t1\n")
    with pytest.raises(fh.InputError, match="wrong checksum"):
        datasets.danes()
    assert not list((served.parent / "cache").iterdir())
