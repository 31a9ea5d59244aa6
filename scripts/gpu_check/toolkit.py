"""Finds NVIDIA's programs and libraries."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from options import ROOT


def find_nvcc() -> Path | None:
    found = subprocess.run([ROOT / "scripts/find_nvcc.sh"], stdout=subprocess.PIPE, text=True)
    return Path(found.stdout.strip()) if found.returncode == 0 else None


def toolkit_folders(*names: str) -> list[Path]:
    """These folders of nvcc's toolkit, if there is one."""
    nvcc = find_nvcc()
    return [nvcc.resolve().parents[1] / name for name in names] if nvcc else []


def find_sanitizer() -> str | None:
    name = "compute-sanitizer"
    places = [name, *(folder / name for folder in toolkit_folders("bin", name))]
    return next(filter(None, (shutil.which(str(place)) for place in places)), None)


def cublas_folders() -> list[Path]:
    """Those that the loader has often not been told of: the toolkit's, and a wheel's.

    This Python's nvidia-cublas has nvidia/cu13/lib, and nvidia-cublas-cu12 has nvidia/cublas/lib.
    """
    wheels = [folder for entry in sys.path for folder in sorted(Path(entry).glob("nvidia/*/lib"))]
    folders = toolkit_folders("lib64", "lib") + wheels
    return [folder for folder in folders if any(folder.glob("libcublas.so*"))]
