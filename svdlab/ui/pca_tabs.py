"""The PCA page's charts and tabs."""

import numpy as np
import streamlit as st

from svdcore.arrays import Floats
from svdcore.components.principal import distance_limits, distances, variable_quality
from svdcore.messages import msg
from svdlab.exports.tables import components, matrix_csv
from svdlab.figures.points import Cloud, add_arrows, add_limits, sampling_note, scatter, signed_bars
from svdlab.figures.style import ORANGE
from svdlab.matrix import Matrix
from svdlab.studies.matrices import Factored
from svdlab.studies.pca import (
    NO_VARIANCE,
    Components,
    PcaOptions,
    Reduction,
    reading_of,
)
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download
from svdlab.ui.elements import aside, labelled_table, literal, records, say
from svdlab.ui.page import Page
from svdlab.ui.uploads import attachment
from svdlab.wording import counted, percent, quoted

Here = Page[Matrix, PcaOptions, Components]


def _title(reduction: Reduction, component: int) -> str:
    return f"PC{component + 1} ({percent(reduction.model.explained[component])})"


def _scores(loaded: Factored, axes: list[int]) -> Floats:
    result = loaded.analysis.result
    return result.U[:, axes] * result.s[axes]


def scores(here: Here, loaded: Factored, reduction: Reduction) -> None:
    table, count, settings = loaded.analysis.table, reduction.count, here.settings
    plots = {"2d": "2-D", "biplot": "Biplot", "3d": "3-D"}
    controls = st.container(horizontal=True)
    with controls.container(width=100):
        plot = settings.choice("plot", "Plot", plots)
    axes = []
    for place, axis in enumerate("xyz"[: min(2 + (plot == "3d"), count)]):
        with controls.container(width=65):
            axes.append(settings.integer(axis, f"{axis}: PC", 1, count, place + 1) - 1)
    groups = None
    if table.groups:
        # The column with the fewest values, beyond one, is the likeliest grouping.
        sizes = {name: len(set(texts[:1000])) for name, texts in table.groups.items()}
        default = next((name for name, size in sizes.items() if 1 < size <= 8), "-")
        with controls.container(width=140):
            options = {"-": "nothing", **{name: name for name in sizes}}
            groups = table.groups.get(
                settings.choice("colour", "Colour by", options, default=default)
            )
    points, titles = _scores(loaded, axes), [_title(reduction, axis) for axis in axes]
    if count == 1:
        points, titles = np.column_stack([points, np.arange(1, len(points) + 1)]), [*titles, "row"]
    figure = scatter(
        [Cloud("rows", points, table.row_labels, groups, named=plot == "2d")], titles, 440
    )
    meaning = (
        f"Each point is a row; these components hold "
        f"{percent(min(round(reduction.model.explained[list(set(axes))].sum(), 12), 1))} of "
        f"the variance."
    )
    if plot == "biplot" and count > 1:
        add_arrows(
            figure, reduction.model.loadings[:, axes], table.col_labels, np.abs(points).max(axis=0)
        )
        meaning += (
            " Arrows are the strongest loadings, all stretched alike: a variable grows along its "
            "arrow."
        )
    chart(figure, "scores", meaning + sampling_note(len(points)))


def scaling_choices(reduction: Reduction, is_scaled: bool) -> None:
    shown = min(reduction.count, 10, *map(len, reduction.explained.values()))
    st.markdown(
        r"Centred: $z=x-\bar x$. Standardised: $z=(x-\bar x)/s$, with "
        r"$s^2=\sum(x-\bar x)^2/(n-1)$. Tools disagree mostly over this choice: R's `prcomp` and "
        "scikit-learn only centre by default, while FactoMineR standardises, with $n$ for $n-1$."
    )
    shares = {
        f"% of variance, {name}": np.round(100 * x[:shown], 3)
        for name, x in reduction.explained.items()
    }
    model = reduction.model
    with np.errstate(over="ignore"):
        variances = np.where(model.explained > NO_VARIANCE, model.variances, 0)[:shown]
    records(
        {
            "component": components("PC", shown),
            f"variance, {'standardised' if is_scaled else 'centred'}": variances,
            **shares,
        }
    )


def loadings(here: Here, loaded: Factored, reduction: Reduction, k: int) -> None:
    table, model = loaded.analysis.table, reduction.model
    k = min(max(k, 3), reduction.count)  # the first three are worth reading at any k
    for component in range(min(k, 8)):
        say(reading_of(model, component, table.col_labels))
    for column, component in zip(st.columns(3), range(min(k, 3)), strict=False):
        with column:
            st.markdown(f"**{_title(reduction, component)}**")
            chart(
                signed_bars(model.loadings[:, component], table.col_labels),
                f"loadings-of-PC{component + 1}",
            )
    quality = here.work(
        msg("Measuring the variables"),
        (),
        table.values.size / 5e7,
        lambda: variable_quality(model, table.values),
    )
    tables = {
        "Loadings": (
            model.loadings,
            "Each column has length 1: the weights that make the component.",
        ),
        "Coordinates": (
            quality.coordinates,
            "Loadings × the component's standard deviation; correlations, if standardised.",
        ),
        "Contributions": (
            quality.contributions,
            "Each variable's share of a component, in percent.",
        ),
        "cos²": (quality.cos2, "The share of a variable's variance that a component shows."),
    }
    values, meaning = tables[st.radio("Table", list(tables), horizontal=True, key="pca.table")]
    labelled_table(np.round(values[:, :k], 12) + 0.0, table.col_labels, components("PC", k))
    aside(meaning)


def unusual_rows(here: Here, loaded: Factored, reduction: Reduction, k: int) -> None:
    table = loaded.analysis.table
    found = here.work(
        msg("Measuring the rows"),
        k,
        table.values.size / 5e7,
        lambda: distances(reduction.model, table.values, k),
    )
    most_t2, most_residual = distance_limits(found, min(k, loaded.analysis.result.rank))
    excess = np.maximum(found.t2 / most_t2, found.residual / (most_residual or 1))
    worst = np.argsort(-excess, kind="stable")[:10]
    left, right = st.columns([3, 2])
    with left:
        points = np.column_stack(found)
        figure = scatter(
            [Cloud("rows", points, table.row_labels)], ["Hotelling's T²", "residual distance"], 400
        )
        add_limits(figure, most_t2, most_residual)
        chart(figure, "unusual-rows")
    with right:
        records(
            {
                "row": [table.row_labels[i] for i in worst],
                "position": (worst + 1).tolist(),
                "T²": found.t2[worst],
                "residual": found.residual[worst],
            }
        )
    say(
        f"{counted(int((excess > 1 + 1e-9).sum()), 'row')} beyond the dotted 99% limits; the "
        f"most unusual is "
        f"{quoted(table.row_labels[worst[0]])}. A high T² is extreme along the first "
        f"{counted(k, 'component')}; a high residual does not follow "
        f"them.{sampling_note(len(points))}"
    )


def new_rows(here: Here, loaded: Factored, reduction: Reduction, k: int) -> None:
    table, model = loaded.analysis.table, reduction.model
    say("Place new rows on these components without changing the fit. Columns are matched by name.")
    attachment(here, "rows", msg("Upload new rows"))
    if not (rows := here.run().new_rows):
        return
    for note in rows.notes:
        st.warning(literal(note))
    projected, names = (
        here.work(msg("Projecting"), (), 0.0, lambda: model.transform(rows.values)),
        components("PC", k),
    )
    if reduction.count > 1:
        clouds = [
            Cloud("fitted rows", _scores(loaded, [0, 1]), table.row_labels, named=False),
            Cloud("new rows", projected[:, :2], rows.labels, colour=ORANGE, symbol="diamond"),
        ]
        meaning = f"{counted(len(projected), 'new row')} among the fitted ones."
        note = sampling_note(max(len(cloud.points) for cloud in clouds))
        chart(
            scatter(clouds, [_title(reduction, 0), _title(reduction, 1)], 400),
            "new-rows",
            meaning + note,
        )
    labelled_table(projected[:, :k], rows.labels, names)
    download(
        here,
        msg("Scores of the new rows"),
        "new_scores.csv",
        lambda: matrix_csv(projected[:, :k], rows.labels, names),
        k=k,
        seconds=projected.size / 1e6,
    )
