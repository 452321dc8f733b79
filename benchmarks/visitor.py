"""A visitor who speaks Streamlit's protocol. Twenty browsers would starve the server of cores."""

import json
import time
from contextlib import ExitStack
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.driver import Server


class Visitor(ExitStack):
    """After each run, `view` is the header of the live view's data and `alerts` its messages."""

    def __init__(self, server: Server) -> None:
        super().__init__()
        self.url = server.url
        self.http = self.enter_context(requests.Session())
        self.http.trust_env = False
        # The server drops a connection left idle for 5 s, and requests does not retry on it.
        self.http.headers["Connection"] = "close"
        self.http.get(f"{self.url}/_stcore/health")
        stream = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self.socket = self.enter_context(
            connect(stream, max_size=None, proxy=None, ping_interval=None)
        )
        self.session = self.uploader = ""
        self.view: dict[str, Any] = {}
        self.alerts: list[str] = []

    def run(self, request: BackMsg | None = None) -> float:
        """Rerun the page, and return the seconds until it has finished."""
        request = request or BackMsg()
        request.rerun_script.query_string = "example=blocks"
        start = time.perf_counter()
        self.socket.send(request.SerializeToString())
        while not self._receive().HasField("script_finished"):
            pass
        return time.perf_counter() - start

    def upload(self, name: str, data: bytes) -> float:
        ask = BackMsg()
        ask.file_urls_request.session_id = self.session
        ask.file_urls_request.file_names.append(name)
        self.socket.send(ask.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        urls = message.file_urls_response.file_urls[0]
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"] or ""}
        self.http.put(
            self.url + urls.upload_url, files={"file": (name, data)}, headers=token
        ).raise_for_status()
        request = BackMsg()
        widget = request.rerun_script.widget_states.widgets.add(id=self.uploader)
        widget.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(data), file_id=urls.file_id, file_urls=urls
        )
        return self.run(request)

    def _receive(self) -> ForwardMsg:
        frame = self.socket.recv(timeout=600)
        assert isinstance(frame, bytes)
        message: ForwardMsg = ForwardMsg.FromString(frame)
        element = message.delta.new_element
        self.session = message.new_session.initialize.session_id or self.session
        self.uploader = element.file_uploader.id or self.uploader
        if element.alert.body:
            self.alerts.append(element.alert.body)
        if payload := element.bidi_component.bytes:
            self.view = json.loads(payload[4 : 4 + int.from_bytes(payload[:4], "little")])
        return message
