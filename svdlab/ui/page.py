"""What a page's script is handed: its data, its options and the study that joins them."""

from dataclasses import dataclass, replace
from typing import Any, Generic

from streamlit.delta_generator import DeltaGenerator

from svdlab.studies.study import Chosen, Content, Data, Result, Study
from svdlab.ui.runtime.compute import CachedStage
from svdlab.ui.runtime.visit import Visit
from svdlab.ui.runtime.workspace import Workspace
from svdlab.ui.widgets.settings import Settings


@dataclass(frozen=True)
class Page(Generic[Content, Chosen, Result]):
    """`head` holds whatever comes and goes, so that the elements below it keep their places.

    The data `is_new` in the run that has vetted and accepted it.
    """

    study: Study[Content, Chosen, Result]
    data: Data[Content]
    settings: Settings[Chosen]
    visit: Visit
    workspace: Workspace
    head: DeltaGenerator
    stage: CachedStage
    is_new: bool = False

    @property
    def options(self) -> Chosen:
        return self.settings.options

    @property
    def work(self) -> CachedStage:
        """A stage for the page's own slow parts, which depend on the whole result."""
        digests = sorted((key, file.digest) for key, file in self.data.attachments.items())
        return self.stage.given(self.study.key, *digests, self.options.key())

    def without_content(self) -> "AnyPage":
        """For a widget's callback, which Streamlit keeps for minutes after the visitor has left."""
        return replace(self, data=replace(self.data, content=None))  # type: ignore[arg-type]

    def run(self) -> Result:
        """Draw the sidebar first: if the options are refused, it is needed to change them."""
        return self.study.run(self.data, self.options, self.stage)


AnyPage = Page[Any, Any, Any]
