"""Installs conda packages with py-rattler, where no conda tool is on the PATH: `rattler_install.py PREFIX SPEC...`."""

import asyncio
import os
import sys

import rattler


async def install(prefix: str, specs: list[str]) -> None:
    """Solves the specs against conda-forge, and installs the result."""
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    os._exit(0)  # rattler's worker threads can crash an orderly shutdown of the interpreter
