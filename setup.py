"""Finds the packages and builds the C core into one stable-ABI wheel."""

import sysconfig

from setuptools import find_packages, setup

# Free-threaded Python has no stable ABI, so it gets a wheel of its own.
FREE_THREADED = sysconfig.get_config_var("Py_GIL_DISABLED")

setup(
    packages=[
        *find_packages(include=["pylife*"]),
        "pylife.plugins",
        *(f"pylife.plugins.{name}" for name in find_packages("plugins")),
    ],
    package_dir={"pylife": "pylife", "pylife.plugins": "plugins"},
    cffi_modules=["csrc/build_ffi.py:ffi"],
    options={} if FREE_THREADED else {"bdist_wheel": {"py_limited_api": "cp310"}},
)
