"""Runs a function of a test file in namespaces of its own: a network of loopback alone, and private mounts."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest

UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
_LOOPBACK_UP = """
import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
os.execvp(sys.argv[1], sys.argv[1:])
"""


def isolated(command, **options):
    """Every process that `command` leaves behind is killed when it ends."""
    try:
        subprocess.run([*UNSHARE, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("this machine cannot make namespaces")
    wrapped = [*UNSHARE, sys.executable, "-S", "-c", _LOOPBACK_UP, *map(str, command)]
    done = subprocess.run(wrapped, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def call_isolated(function, folder):
    code = "import pathlib, runpy, sys; runpy.run_path(sys.argv[1])[sys.argv[2]](pathlib.Path(sys.argv[3]))"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    isolated([sys.executable, "-c", code, inspect.getfile(function), function.__name__, folder], env=environment)
