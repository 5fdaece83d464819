"""The PEP 517 backend: builds the wheel with scripts/package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from wheel.wheelfile import WheelFile  # type: ignore[import-untyped]

ROOT = Path(__file__).resolve().parent.parent


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    prefix = Path(sys.prefix).resolve()
    if prefix.parent == ROOT and prefix.name.startswith("py_env-"):
        return build_hook_wheel(Path(wheel_directory))
    # pip's isolation would reach the build's own virtual environment.
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("PYTHON")
    }
    environment.setdefault("CUDALINT_TOOLCHAIN", "any")
    built = subprocess.check_output([ROOT / "scripts/package", "wheel"], env=environment, text=True)
    return Path(shutil.copy(built.strip(), wheel_directory)).name


def build_hook_wheel(folder: Path) -> str:
    """For pre-commit's environment: only a command that runs scripts/pre-commit of this clone.

    That builds the linter later, and only if no linter of this revision is at hand.
    """
    name = "cuda_access_lint_hook-0"
    file = f"{name}-py3-none-any.whl"
    with WheelFile(folder / file, "w") as wheel:
        wheel.write(str(ROOT / "scripts/hook-entry"), f"{name}.data/scripts/cuda-access-lint-hook")
        wheel.writestr(
            f"{name}.dist-info/METADATA",
            "Metadata-Version: 2.1\nName: cuda-access-lint-hook\nVersion: 0\n",
        )
        wheel.writestr(
            f"{name}.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        )
    return file
