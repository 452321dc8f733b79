"""Just enough WebDriver BiDi for a stock Firefox, which Playwright cannot drive."""

import json
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

_UNTIL = """new Promise((resolve) => {
  const look = () => { const found = %s; found ? resolve(found) : requestAnimationFrame(look) };
  look();
})"""


class Firefox:
    def __init__(self, socket):
        self.socket = socket
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["browsingContext.downloadEnd"])
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]
        self.act("browsingContext.setViewport", viewport={"width": 1440, "height": 900})

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = self.receive(lambda message: "id" in message)
        assert answer["type"] == "success", answer
        return answer["result"]

    def receive(self, is_wanted):
        while not is_wanted(message := json.loads(self.socket.recv(timeout=60))):
            pass
        return message

    def act(self, method, **params):
        return self.send(method, context=self.context, **params)

    def until(self, expression):
        """The value of a JavaScript expression, once it has one."""
        target = {"context": self.context}
        script = _UNTIL % expression
        return self.send("script.evaluate", expression=script, target=target, awaitPromise=True)[
            "result"
        ]

    def until_at_rest_with(self, selector):
        resting = '[data-test-script-state="notRunning"]'
        return self.until(f"document.querySelector({json.dumps(f'{resting} {selector}')})")

    def download(self, button):
        self.until(f"!document.querySelector({json.dumps(button)}).click()")
        ended = self.receive(lambda message: message["type"] == "event")
        return ended["params"]["filepath"]


@contextmanager
def firefox(program, folder):
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    (folder / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(x)});\n' for name, x in preferences.items())
    )
    command = [program, "--headless", "--no-remote", "--profile", folder]
    with subprocess.Popen(
        [*command, "--remote-debugging-port", "0"], stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
