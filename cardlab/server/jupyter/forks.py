"""Kernels that start as copies of one warm process, whose own side is in fork_server.py.

The server holds one end of a socket to each kernel. Either side knows that the other has gone when
it closes, so a server that is killed leaves nothing behind.
"""

import json
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from cardlab.core.children import Child

# Windows has no fork, and the system libraries of macOS may crash after one.
CAN_FORK = sys.platform == "linux"
_READ_ON_IMPORT = {
    "PLOTLY_RENDERER": "plotly_mimetype",
    "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or the debugger prints a warning
    "JPY_PARENT_PID": "1",  # which tells a kernel that it has a server, and no parent to watch
}


class Fork:
    """One kernel, with as much of Popen as Jupyter uses. It may not have been forked yet."""

    stdin = stdout = stderr = None

    def __init__(self, kernel: socket.socket) -> None:
        self._socket, self._pid, self._ended = kernel, 0, False
        kernel.setblocking(False)

    def poll(self) -> int | None:
        try:
            while not self._ended:
                self._pid = int(self._socket.recv(32))
        except BlockingIOError:
            return None
        except (ValueError, ConnectionError):  # all that it ever says is its id
            self._end()
        return 0

    wait = poll  # Jupyter waits only for a kernel that it knows to have ended

    def send_signal(self, number: int) -> None:
        if self.poll() is None and self._pid:
            with suppress(ProcessLookupError):
                os.killpg(self._pid, number)
        elif number == signal.SIGKILL:
            self._end()

    def _end(self) -> None:
        self._ended = True
        self._socket.close()


class ForkServer:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._process: Child | None = None

    def warm(self) -> None:
        """Start it, or start it again if it has died."""
        if self._process and self._process.poll() is None:
            return
        self._orders, theirs = socket.socketpair()
        # Not -P, with which a lesson could not import the module that lies beside it.
        command = "-m", "cardlab.server.jupyter.fork_server"
        how: dict[str, Any] = {"stdin": theirs.fileno(), "stdout": None, "cwd": self._folder}
        with theirs:
            self._process = Child(*command, env=_READ_ON_IMPORT, watchdog=False, **how)

    def fork(self, **order: Any) -> Fork:
        """This does not wait, so a page is sent while the fork server is still warming."""
        self.warm()
        ours, theirs = socket.socketpair()
        with theirs:
            socket.send_fds(self._orders, [b"k"], [theirs.fileno()])
        ours.sendall(json.dumps(order).encode() + b"\n")
        return Fork(ours)

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


class ForkProvisioner(LocalProvisioner):
    fork_server: ForkServer
    process: Any

    async def launch_kernel(self, cmd: list[str], **how: Any) -> Any:
        arguments, cwd = cmd[cmd.index("-f") :], str(how["cwd"])
        self.process = self.fork_server.fork(arguments=arguments, env=how["env"], cwd=cwd)
        return self.connection_info
