"""A page run without a browser."""

from pathlib import Path

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from svdlab.files import File
from svdlab.studies import STUDIES
from svdlab.ui.runtime.deliveries import Click
from svdlab.ui.runtime.downloads import button_key
from svdlab.ui.runtime.workspace import Source

ROOT = Path(__file__).parents[2]


def start(study="decompose", **link):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    # Or each app would spend half a second searching all installed packages for components.
    app._bidi_component_manager = BidiComponentManager()
    app.query_params.update(link)
    return go_to(app, study)


def go_to(app, study):
    return app.switch_page(STUDIES[study].script).run()


def workspace(app):
    """That of the kind of data which was opened last."""
    return list(app.session_state["visit"].workspaces.values())[-1]


def load(app, data, name="test.csv"):
    workspace(app).offer(Source(files=(File(name, data),)))
    return app.run()


def attach(app, key, data, name="more.csv"):
    workspace(app).offer_attachment(key, File(name, data))
    return app.run()


def choose(app, **settings):
    """Sets options, spelled as in a link."""
    for name, text in settings.items():
        workspace(app).set(name, text)
    return app.run()


def download(app, name):
    """The bytes that a click on the button for the file `name` gives."""
    visit = app.session_state["visit"]
    visit.clicks.append(
        Click(0, visit.page, workspace(app).inputs.id, None, button_key(name), name)
    )
    app.run()
    return visit.deliveries.pop().file.read()


def widget(elements, label):
    return next(element for element in elements if element.label == label)


def words(app):
    kinds = "markdown", "caption", "latex", "warning", "info", "error", "success"
    return " ".join(element.value for kind in kinds for element in getattr(app, kind))


def walk(app):
    """Opens every tab, and returns the error messages seen."""
    errors = set()
    for label in [tab.label for tab in app.tabs] or [None]:
        if label:
            app.session_state[f"tab.{workspace(app).inputs.id}.en"] = label
        app.run()
        assert not app.exception
        assert "nan" not in words(app).split()
        errors |= {error.value for error in app.error}
    return errors
