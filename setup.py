"""Compile every kernel of the package. All other metadata is in pyproject.toml."""

import runpy
from pathlib import Path

from setuptools import setup

# The package cannot be imported until it is installed, so its build helper is run from its path.
extensions = runpy.run_path("famhap/kernels.py")["extensions"]
kernels = extensions(sorted(Path("famhap").rglob("*.pyx")), root=Path(), settings=Path("settings.ini"))
setup(ext_modules=kernels, options={"build_ext": {"parallel": True}})
