"""A wire on loopback that can go dead without a word, as a phone's network does."""

import socket
import threading
from contextlib import contextmanager, suppress

from tests.servers import SERVERS


class Wire:
    """What is sent while it is `cut` is held up, and arrives once it is mended."""

    def __init__(self, listener, port):
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._listener, self._port, self._whole = listener, port, threading.Event()
        self.cut, self.mend = self._whole.clear, self._whole.set
        self.mend()
        _in_background(self._accept)

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                try:
                    far = socket.create_connection(("127.0.0.1", self._port))
                except OSError:
                    near.close()
                else:
                    _in_background(self._pass_on, near, far)
                    _in_background(self._pass_on, far, near)

    def _pass_on(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and self._whole.wait():
                sink.sendall(data)
        self._whole.wait()
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)


def _in_background(work, *args):
    threading.Thread(target=work, args=args, daemon=True).start()


@contextmanager
def wire_to(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        wire = Wire(listener, int(server.url.rpartition(":")[2]))
        SERVERS[wire.url] = server
        try:
            yield wire
        finally:
            wire.mend()
