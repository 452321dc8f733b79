"""The offline report of a collection's groups."""

from collections.abc import Iterator, Mapping, Sequence

from svdcore.messages import msg, plural
from svdlab.exports.report import Block, bullets, chart, heading, html_page, paragraph, table
from svdlab.studies.topics import figures
from svdlab.studies.topics.maps import ISLANDS_MEANING, island_map
from svdlab.studies.topics.placing import Placement, placement_finding
from svdlab.studies.topics.result import Topics
from svdlab.wording import shortened

_MOST_LISTED = 100


def groups_report(topics: Topics, column: str | None) -> bytes:
    """`column` is set against the groups."""
    corpus, index, grouping = topics.corpus, topics.index, topics.grouping
    blocks = [
        bullets(topics.doubts),
        chart(figures.group_bars(grouping)),
        heading(msg("Groups")),
        Block(figures.group_cards(corpus, index, grouping)),
        paragraph(figures.CARDS_MEANING),
    ]
    if column:
        found = topics.crosstab(column)
        cells = figures.crosstab_cells(found, grouping)
        blocks += [heading(column), bullets(found.findings), _table(cells)]
    if topics.placement:
        blocks += _new_documents(topics, topics.placement)
    if grouping.groups:
        islands = island_map(corpus, index, grouping)
        # A report is passed on, and must not carry every document's label and opening words.
        islands.update_traces(hovertext=None, text=None, hovertemplate=None, hoverinfo="skip")
        blocks += [heading(msg("Map")), chart(islands), paragraph(ISLANDS_MEANING)]
    method = plural(
        "{documents:,} documents were grouped by k-means on {count} topic of their {terms:,} "
        "terms (latent semantic analysis).",
        "{documents:,} documents were grouped by k-means on {count} topics of their {terms:,} "
        "terms (latent semantic analysis).",
        index.k,
        documents=len(corpus.texts),
        terms=len(index.terms),
    )
    blocks += [heading(msg("How it was made")), bullets([*topics.notes, method])]
    return html_page(msg("Themes in {name}", name=topics.name), *blocks)


def _new_documents(topics: Topics, placement: Placement) -> Iterator[Block]:
    yield heading(msg("New documents"))
    yield paragraph(placement_finding(topics.grouping, placement))
    yield _table(figures.share_cells(topics.grouping, placement))
    if len(apart := placement.unplaced):
        yield heading(msg("Documents that fit no group"))
        texts = (shortened(placement.corpus.texts[row], 300) for row in apart[:_MOST_LISTED])
        yield bullets(texts)
        if len(apart) > _MOST_LISTED:
            yield paragraph(msg("The rest is in the downloads."))


def _table(columns: Mapping[str, Sequence[str]]) -> Block:
    return table(list(columns), zip(*columns.values(), strict=True))
