"""A table as a paper prints it, with a button that copies it for a word processor."""

from svdlab.exports.report import Block
from svdlab.locale import tr
from svdlab.ui.runtime.components import mount, web_source


def paper_table(table: Block, key: str) -> None:
    words = {"copy": tr("Copy the table"), "copied": tr("Copied: paste it into your document")}
    data = {"html": table.html, "words": words}
    mount(f"table_{key}", web_source("paper_table.js"), web_source("paper_table.css"), data)
