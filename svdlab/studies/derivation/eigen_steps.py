"""The steps from AᵀA to the SVD in decimals, for a matrix of any size."""

from collections.abc import Sequence

import numpy as np

from svdcore import SVD
from svdcore.messages import msg, plural
from svdcore.teaching.eigen_route import FULL_SIDE, Eigenpairs, EigenRoute
from svdlab.figures import formulas as tex
from svdlab.figures.formulas import Formulas, Parts, Step


def eigen_steps(route: EigenRoute, direct: SVD, polynomial: Sequence[str] = ()) -> list[Step]:
    """`direct` is the same matrix's SVD, found without squaring it. `polynomial` is AᵀA's."""
    steps = {
        msg(r"The eigenvectors of $A^\top A$ are the $v_i$"): _right(route, polynomial),
        msg(r"The eigenvectors of $AA^\top$ are the $u_i$"): _left(route),
        msg("The singular values are their square roots"): _roots(route.result),
        msg("Pair them up, and complete the bases"): _pairing(route, direct),
        msg("Multiply back"): _product(route, direct),
    }
    return [Step(title, list(parts)) for title, parts in steps.items()]


def truncation(direct: SVD, k: int) -> Formulas:
    (m, n), noise = direct.shape, direct.tolerance
    kept = tex.shaped("U_k", m, k) + tex.shaped(r"\Sigma_k", k, k) + tex.shaped(r"V_k^\top", k, n)
    sizes = [tex.scalar(s, noise) for s in direct.s[k : k + 3]]
    squares = [f"({size})^2" if "cdot" in size else f"{size}^2" for size in sizes]
    dropped = "+".join(squares + [r"\cdots"] * (k + len(squares) < min(m, n))) or "0"
    error = tex.scalar(direct.error(k), 4 * noise)
    return Formulas([rf"A\approx A_k={kept},", rf"\|A-A_k\|_F=\sqrt{{{dropped}}}={error}"])


def _right(route: EigenRoute, polynomial: Sequence[str]) -> Parts:
    if route.unit != 1:
        yield msg(
            "Squaring would overflow or vanish, so steps 1 and 2 use $A/{unit}$.",
            unit=f"({tex.scalar(route.unit)})",
        )
    yield msg(
        r"$A^\top A$ is symmetric, so it has perpendicular eigenvectors: "
        r"$(A^\top A)\,v_i=\lambda_i v_i$."
    )
    yield from _eigenpairs(route.right, r"A^\top A", "v", route.result.shape[1], polynomial)


def _left(route: EigenRoute) -> Parts:
    yield msg(r"Likewise $(AA^\top)\,u_i=\lambda_i u_i$, with the same non-zero $\lambda$.")
    yield from _eigenpairs(route.left, r"AA^\top", "u", route.result.shape[0])


def _eigenpairs(
    pairs: Eigenpairs | None, product: str, letter: str, side: int, polynomial: Sequence[str] = ()
) -> Parts:
    if pairs is None:
        yield msg(
            r"This product would have {side:,} rows and columns, so it is not formed. Its non-zero "
            r"$\lambda$ are those of the smaller one, and step 4 gives its eigenvectors.",
            side=side,
        )
        return
    yield Formulas([f"{product}={tex.matrix(pairs.gram)}" + "," * bool(polynomial), *polynomial])
    yield Formulas([rf"\lambda={tex.sequence(pairs.values)}"])
    shown = range(min(max(int(np.count_nonzero(pairs.values)), 1), 3))
    yield Formulas(
        tex.with_commas([f"{letter}_{i + 1}={tex.matrix(pairs.vectors[:, i])}" for i in shown])
    )


def _roots(result: SVD) -> Parts:
    sigma = tex.shaped(r"\Sigma", *result.shape) + "=" + tex.sigma_matrix(result.s, result.shape)
    yield Formulas([rf"\sigma_i=\sqrt{{\lambda_i}}={tex.sequence(result.s)},", sigma])


def _pairing(route: EigenRoute, direct: SVD) -> Parts:
    result, noise = route.result, 4 * direct.tolerance
    (m, n), rank = result.shape, int(np.count_nonzero(result.s))
    yield msg(
        r"An eigenvector stays one when its sign flips, and tied $\lambda$ allow any rotation "
        r"of theirs. So the $u_i$ and $v_i$ found separately need not multiply back to $A$. "
        r"Taking $u_i=Av_i/\sigma_i$ ties each $u_i$ to its $v_i$."
    )
    if route.unpaired_error is not None and route.unpaired_error > max(10 * route.error, noise):
        yield msg(
            "Here the separate ones miss $A$ by ${separate}$; paired, by ${paired}$.",
            separate=tex.scalar(route.unpaired_error),
            paired=tex.scalar(route.error, noise, 2),
        )
    elif route.unpaired_error is not None:
        yield msg(
            "Here the separate ones happen to fit, but $-u_1$, just as good an eigenvector, would "
            r"miss $A$ by $2\sigma_1={miss}$.",
            miss=tex.scalar(2 * float(result.s[0])),
        )
    if rank < max(m, n):
        yield msg(
            r"That gives {rank:,} of each. A basis of the null space of $A^\top$ adds {left:,} to "
            r"make $U$ square, and one of $A$ adds {right:,} to $V$. They only meet zeros in "
            r"$\Sigma$.",
            rank=rank,
            left=m - rank,
            right=n - rank,
        )
    if direct.rank > rank:
        yield plural(
            r"In truth {count} of those $\sigma$ is not zero: rounding in $A^\top A$ lost it.",
            r"In truth {count} of those $\sigma$ are not zero: rounding in $A^\top A$ lost them.",
            direct.rank - rank,
        )
    yield Formulas([f"U={tex.matrix(result.U)},", rf"V^\top={tex.matrix(result.Vt)}"])
    if max(m, n) > FULL_SIDE:
        yield msg(
            "At this size only the first {count:,} vectors of the longer side are formed.",
            count=min(m, n),
        )


def _product(route: EigenRoute, direct: SVD) -> Parts:
    m, n = direct.shape
    product = tex.shaped("U", m, m) + tex.shaped(r"\Sigma", m, n) + tex.shaped(r"V^\top", n, n)
    error = tex.scalar(route.error, 4 * direct.tolerance, 2)
    yield Formulas([f"{tex.shaped('A', m, n)}={product},", rf"\|A-U\Sigma V^\top\|_F={error}"])
