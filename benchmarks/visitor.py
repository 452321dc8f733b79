"""A visitor who speaks Streamlit's protocol. A hundred browsers would starve the server."""

import json
import time
from contextlib import ExitStack
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from svdlab.ui.runtime.downloads import button_key


def _ends_a_run(message: ForwardMsg) -> bool:
    goes_on = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return message.HasField("script_finished") and not goes_on


class Visitor(ExitStack):
    """Each action returns the seconds until its run has finished. `alerts` collects messages."""

    def __init__(self, url: str, query: str = "example=blocks") -> None:
        super().__init__()
        self.url, self.query, self.page = url, query, ""
        self.http = self.enter_context(requests.Session())
        self.http.trust_env = False
        # The server drops a connection left idle for 5 s, and requests does not retry on it.
        self.http.headers["Connection"] = "close"
        self.http.get(f"{self.url}/_stcore/health")
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies)
        self.socket = self.enter_context(
            connect(
                f"{url.replace('http', 'ws', 1)}/_stcore/stream",
                additional_headers={"Cookie": cookies},
                max_size=None,
                proxy=None,
                ping_interval=None,
                open_timeout=60,
            )
        )
        self.alerts: list[str] = []
        self._session, self._piece_bytes = "", b""
        self._piece: dict[str, Any] | None = None
        self._on_screen: dict[str, str] = {}
        self._rank: dict[str, Any] = {}
        self._widgets: dict[str, str] = {}
        self._fragments: dict[str, str] = {}
        self._cached: dict[str, ForwardMsg] = {}

    def run(self, widget: str = "", **value: Any) -> float:
        """Rerun the page, with `value` in the widget whose key starts with `widget`."""
        request = BackMsg()
        rerun = request.rerun_script
        rerun.query_string, rerun.page_name = self.query, self.page
        rerun.cached_message_hashes.extend(self._cached)
        if widget:
            key = next(key for key in reversed(self._widgets) if key.startswith(widget))
            rerun.widget_states.widgets.add(id=self._widgets[key], **value)
            rerun.fragment_id = self._fragments[key]
        start = time.perf_counter()
        self.socket.send(request.SerializeToString())
        while not _ends_a_run(self._receive()):
            pass
        return time.perf_counter() - start

    def go_to(self, route: str) -> float:
        self.page = route
        return self.run()

    def set_rank(self, k: int) -> float:
        return self._send("svd-rank", k=k, token=self._rank["token"], at=time.time())

    def download(self, name: str) -> bytes:
        self.run("tab.", string_value="Download")
        click = {"id": time.time_ns(), "button": button_key(name), **self._on_screen}
        self._send("svd-downloads", clicks=[click])
        content = b""
        while self._piece:
            content += self._piece_bytes
            self._send("svd-downloads", file=self._piece["file"], received=len(content))
        return content

    def upload(self, name: str, data: bytes) -> float:
        ask = BackMsg()
        ask.file_urls_request.session_id = self._session
        ask.file_urls_request.file_names.append(name)
        self.socket.send(ask.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"] or ""}
        self.http.put(
            self.url + urls.upload_url, files={"file": (name, data)}, headers=token
        ).raise_for_status()
        file = {"name": name, "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        return self.run("upload.matrix", file_uploader_state_value={"uploaded_file_info": [file]})

    def _send(self, component: str, **value: Any) -> float:
        return self.run(component, json_value=json.dumps({"value": value}))

    def _receive(self) -> ForwardMsg:
        frame = self.socket.recv(timeout=600)
        assert isinstance(frame, bytes)
        message: ForwardMsg = ForwardMsg.FromString(frame)
        message = self._cached.get(message.ref_hash, message)
        element = message.delta.new_element
        self._session = message.new_session.initialize.session_id or self._session
        if message.metadata.cacheable:
            self._cached[message.hash] = message
        if element.alert.body:
            self.alerts.append(element.alert.body)
        component, tabs = element.bidi_component, message.delta.add_block.tab_container
        for widget in filter(
            None, (x.id for x in (element.file_uploader, element.button, component, tabs))
        ):
            key = widget.split("-", 2)[2]
            self._widgets.pop(key, None)
            self._widgets[key], self._fragments[key] = widget, message.delta.fragment_id
        if component.component_name == "svd_rank":
            self._rank = json.loads(component.json or component.mixed.json)
        elif component.component_name == "svd_browser":
            self._on_screen = json.loads(component.json or component.mixed.json)["downloads"]
        elif component.component_name == "svd_downloads":
            header, _, self._piece_bytes = component.bytes.partition(b"\n")
            self._piece = json.loads(header)["piece"]
        return message
