"""A visitor without a browser: it opens a page and talks to its widgets as the page would."""

import asyncio
import json
import re
import uuid
from urllib.parse import urlsplit

from jupyter_server.services.kernels.connection.base import (
    deserialize_msg_from_ws_v1,
    serialize_msg_to_ws_v1,
)
from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

WIDGET = "application/vnd.jupyter.widget-view+json"
PATIENCE = 300


class Visitor:
    def __init__(self, url):
        self.url, self.host = url, urlsplit(url).netloc
        self.cookies, self.widgets, self.errors = {}, {}, []
        self.outputs = []
        self.session = uuid.uuid4().hex

    async def fetch(self, url, **options):
        response = await AsyncHTTPClient(max_clients=100).fetch(
            self._request(url, follow_redirects=False, **options), raise_error=False
        )
        for cookie in response.headers.get_list("Set-Cookie"):
            self.cookies[cookie.split("=")[0]] = cookie.split(";")[0]
        return response

    async def socket(self, path):
        request = self._request(f"ws://{self.host}{path}")
        return await websocket_connect(request, subprotocols=["v1.kernel.websocket.jupyter.org"])

    async def open(self, reached=None):
        """Fetch the page, connect, and run its cells. `shown` is its last widget.

        `reached` is awaited with "prose" when the page has come, and "widget" after each widget.
        """
        page = await self.fetch(self.url)
        page.rethrow()
        if reached:
            await reached("prose")
        self.kernel = re.search(r'"kernelId": "([^"]+)"', page.body.decode())[1]
        self.channels = await self.socket(
            f"/api/kernels/{self.kernel}/channels?session_id={self.session}"
        )
        await self.settle()
        cells = await self.socket(f"/voila/execution/{self.kernel}")
        cells.write_message("{}")
        while True:
            if cell := json.loads(await cells.read_message())["payload"]:
                for output in cell["output_cell"].get("outputs", []):
                    self.outputs.append(output)
                    if output["output_type"] == "error":
                        self.errors.append(output)
                    elif view := output.get("data", {}).get(WIDGET):
                        self.shown = view["model_id"]
                        if reached:
                            await reached("widget")
                if cell["cell_index"] + 1 == cell["total_cell"]:
                    break
        cells.close()
        await self.settle()
        return self

    @property
    def state(self):
        return self.widgets[self.shown]

    def send(self, kind, content, channel="shell"):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.session}
        header |= {"username": "", "version": "5.3", "date": "2020-01-01T00:00:00Z"}
        metadata = {"version": "2.1.0"}
        parts = [json.dumps(part).encode() for part in (header, {}, metadata, content)]
        self.channels.write_message(serialize_msg_to_ws_v1(parts, channel), binary=True)
        return header["msg_id"]

    async def tell(self, **message):
        """Send the shown widget a message, and wait until the kernel has dealt with it."""
        data = {"method": "custom", "content": message}
        await self._answered(self.send("comm_msg", {"comm_id": self.shown, "data": data}))

    async def settle(self):
        """Wait until the kernel has dealt with everything sent so far."""
        await self._answered(self.send("kernel_info_request", {}))

    async def leave(self):
        token = self.cookies["_xsrf"]
        url = f"http://{self.host}/voila/api/shutdown/{self.kernel}"
        await self.fetch(url, method="POST", body=token)
        self.channels.close()

    def _request(self, url, **options):
        headers = {"Cookie": "; ".join(self.cookies.values()), **options.pop("headers", {})}
        patience = {"connect_timeout": PATIENCE, "request_timeout": PATIENCE}
        return HTTPRequest(url, headers=headers, **patience, **options)

    async def _answered(self, message_id):
        while message := await asyncio.wait_for(self.channels.read_message(), PATIENCE):
            if isinstance(message, str):
                continue
            _, parts = deserialize_msg_from_ws_v1(message)
            header, parent, _, content = map(json.loads, parts[:4])
            if header["msg_type"] in ("comm_open", "comm_msg"):
                state = content["data"].get("state", {})
                self.widgets.setdefault(content["comm_id"], {}).update(state)
            elif header["msg_type"] == "error":
                self.errors.append(content)
            elif parent.get("msg_id") == message_id and content.get("execution_state") == "idle":
                return
        raise ConnectionError(f"The server hung up: {self.channels.close_reason}")
