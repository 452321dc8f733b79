"""The five steps from AᵀA to Aₖ, typeset with the matrix's own numbers."""

import numpy as np
import streamlit as st

from svdcore.teaching.eigen_route import FULL_SIDE, Eigenpairs, EigenRoute, correct_digits
from svdlab.analysis import Analysis
from svdlab.figures import formulas as tex
from svdlab.figures.spectrum import curves
from svdlab.ui.charts import chart
from svdlab.ui.elements import aside, records, say
from svdlab.wording import number


def _formulas(*formulas: str) -> None:
    """Side by side, wrapping on a narrow screen."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        for formula in formulas:
            st.latex(formula, width="content")


def _eigenpairs(pairs: Eigenpairs | None, product: str, letter: str, side: int) -> None:
    if pairs is None:
        say(
            f"This product would be {side:,}×{side:,}, so it is not formed. Its non-zero λ are "
            f"those of the smaller one, and step 4 gives its eigenvectors."
        )
        return
    _formulas(f"{product}={tex.matrix(pairs.gram)}", rf"\lambda={tex.sequence(pairs.values)}")
    _formulas(
        *(
            rf"\lambda_{i + 1}={tex.scalar(pairs.values[i], digits=6)},\ "
            rf"{letter}_{i + 1}={tex.matrix(pairs.vectors[:, i])}"
            for i in range(min(max(int(np.count_nonzero(pairs.values)), 1), 3))
        )
    )


def products(route: EigenRoute) -> None:
    m, n = route.result.shape
    if max(m, n) > tex.CORNER:
        aside("Large matrices are shown by their top left corner.")
    if route.unit != 1:
        aside(f"Squaring would overflow or vanish, so steps 1 and 2 use A / {number(route.unit)}.")
    st.subheader("1 · The eigenvectors of AᵀA are the vᵢ", anchor=False)
    st.markdown(
        r"$A^\top A$ is symmetric, so it has perpendicular eigenvectors: $(A^\top "
        r"A)\,v_i=\lambda_i v_i$."
    )
    _eigenpairs(route.right, r"A^\top A", "v", n)
    st.subheader("2 · The eigenvectors of AAᵀ are the uᵢ", anchor=False)
    st.markdown(r"Likewise $(AA^\top)\,u_i=\lambda_i u_i$, with the same non-zero $\lambda$.")
    _eigenpairs(route.left, r"AA^\top", "u", m)
    st.subheader("3 · The singular values are their square roots", anchor=False)
    s = route.result.s
    _formulas(
        rf"\sigma_i=\sqrt{{\lambda_i}}={tex.sequence(s)}",
        tex.shaped(r"\Sigma", m, n) + "=" + tex.sigma_matrix(s, (m, n)),
    )


def pairing(route: EigenRoute, analysis: Analysis) -> None:
    result, noise = route.result, 4 * analysis.result.tolerance
    (m, n), rank = result.shape, int(np.count_nonzero(result.s))
    st.subheader("4 · Pair them up, and complete the bases", anchor=False)
    st.markdown(
        r"An eigenvector stays one when its sign flips, and tied $\lambda$ allow any rotation "
        r"of theirs. So the $u_i$ and $v_i$ found separately need not multiply back to $A$. "
        r"Taking $u_i=Av_i/\sigma_i$ ties each $u_i$ to its $v_i$."
    )
    if route.unpaired_error is not None:
        lucky = route.unpaired_error <= max(10 * route.error, noise)
        say(
            "Here the separate ones happen to fit, but −u₁, just as good an eigenvector, would "
            f"miss A by 2σ₁ = {number(2 * float(result.s[0]))}."
            if lucky
            else (
                f"Here the separate ones miss A by {number(route.unpaired_error)}; paired, by "
                f"{number(route.error, 2, noise)}."
            )
        )
    say(
        f"That gives {rank} of each. A basis of the null space of Aᵀ adds {m - rank:,} to make U "
        f"{m:,}×{m:,}, and one of A adds {n - rank:,} to make V {n:,}×{n:,}. They only meet "
        f"zeros in Σ."
    )
    if (lost := analysis.result.rank - rank) > 0:
        aside(
            f"In truth {lost} of those σ are not zero: rounding in AᵀA lost them. See the end "
            f"of this page."
        )
    _formulas(f"U={tex.matrix(result.U)}", rf"V^\top={tex.matrix(result.Vt)}")
    if max(m, n) > FULL_SIDE:
        aside(f"At this size only the first {min(m, n):,} vectors of the longer side are formed.")


def check(route: EigenRoute, analysis: Analysis, k: int) -> None:
    direct = analysis.result
    (m, n), noise = direct.shape, direct.tolerance
    st.subheader("5 · Check, then keep k", anchor=False)
    product = tex.shaped("U", m, m) + tex.shaped(r"\Sigma", m, n) + tex.shaped(r"V^\top", n, n)
    _formulas(
        f"{tex.shaped('A', m, n)}={product}",
        rf"\|A-U\Sigma V^\top\|_F={tex.scalar(route.error, 4 * noise, 2)}",
    )
    kept = tex.shaped("U_k", m, k) + tex.shaped(r"\Sigma_k", k, k) + tex.shaped(r"V_k^\top", k, n)
    squares = [
        f"{{{tex.scalar(s, noise)}}}^2"
        if "cdot" not in tex.scalar(s, noise)
        else f"({tex.scalar(s, noise)})^2"
        for s in direct.s[k : k + 3]
    ]
    dropped = "+".join(squares + [r"\cdots"] * (k + len(squares) < min(m, n))) or "0"
    _formulas(
        rf"A\approx A_k={kept}",
        rf"\|A-A_k\|_F=\sqrt{{{dropped}}}={tex.scalar(direct.error(k), 4 * noise)}",
    )
    say(f"The error is made of the dropped σ alone. {analysis.kept_sentence(k)}")


def comparison(route: EigenRoute, analysis: Analysis) -> None:
    direct = analysis.result
    st.subheader("Why solvers avoid this route", anchor=False)
    count = min(len(direct.s), 200)
    digits = correct_digits(route.result.s, direct)
    series = {
        "direct SVD": np.where(direct.s > direct.tolerance, direct.s, 0)[:count],
        "from eigenvalues": route.result.s[:count],
    }
    left, right = st.columns(2)
    with left:
        chart(curves(series, "component", "σ", log=True), "both-routes")
    with right:
        records(
            {
                "i": list(range(1, count + 1)),
                **series,
                "digits that agree": np.floor(digits[:count]),
            }
        )
    fewest = np.nanmin(digits, initial=16)
    say(
        f"Here the two agree to {fewest:.0f} digits or more. Forming AᵀA squares the condition "
        "number, so a σ below about 1e-8·σ₁ drowns in rounding and comes out as 0"
        + (": pick the Hilbert example to see it." if fewest > 8 else ".")
    )
