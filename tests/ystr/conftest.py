"""Databases that several Y-STR tests use."""

import numpy as np
import pandas as pd
import pytest

import famhap as fh
from famhap.laplace import discrete_laplace
from famhap.studies.calibration import real_databases


@pytest.fixture(scope="session")
def real(data):
    return real_databases(data / "ystr") | {
        "simulated_5000": fh.read_ystr(data / "ystr" / "simulated_5000.csv")
    }


@pytest.fixture(scope="session")
def men():
    """300 simulated men of two lineages, with every form of call, and no variation at DYS393."""
    random = np.random.default_rng(1)
    centres = np.array([[14, 13, 16, 24, 17, 11, 14], [15, 12, 17, 22, 15, 13, 15]])[random.choice(2, 300)]
    alleles = discrete_laplace.rvs(0.12, loc=centres, random_state=random)
    table = pd.DataFrame(alleles[:, :5], columns=["DYS19", "DYS389I", "DYS389II", "DYS390", "DYS458"])
    table["DYS389II"] += table["DYS389I"]
    table = table.astype(str).assign(DYS393="13", DYS385=[f"{a},{b}" for a, b in alleles[:, 5:]])
    table.loc[:5, "DYS458"] = ["17.2", "17.2", "18.2", "0", "16,17", ""]
    table.loc[6:10, "DYS385"] = ["11,13.2", "13,13.2", "11,12,14", "0", ""]
    return table.assign(Sample=[f"Man no. {number}" for number in range(300)])


@pytest.fixture(scope="session")
def model(men):
    return fh.fit_match_model(men, clusters=2)


@pytest.fixture
def profile():
    return {
        "DYS19": 14,
        "DYS389I": 13,
        "DYS389II": 29,
        "DYS390": 24,
        "DYS458": 17,
        "DYS393": 13,
        "DYS385": "11,14",
    }
