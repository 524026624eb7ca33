"""Finds the packages and builds the C core into one stable-ABI wheel."""

from setuptools import find_packages, setup

setup(
    packages=[
        *find_packages(include=["pylife*"]),
        "pylife.plugins",
        *(f"pylife.plugins.{name}" for name in find_packages("plugins")),
    ],
    package_dir={"pylife": "pylife", "pylife.plugins": "plugins"},
    cffi_modules=["csrc/build_ffi.py:ffi"],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
