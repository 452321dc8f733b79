"""The exact solution, written out as a textbook would."""

from dataclasses import replace
from functools import reduce

from svdcore.messages import msg, plural, sentences
from svdlab.exact import linear
from svdlab.exact.decomposition import Characteristic, ExactSVD, NullSpace, UnitVector
from svdlab.exact.linear import Reduction
from svdlab.exact.notation import Notation, spaced
from svdlab.exact.surds import ONE, ZERO, root
from svdlab.figures.formulas import Formulas, Parts, Step, with_commas


def worked_solution(found: ExactSVD, tex: Notation) -> list[Step]:
    steps = {
        msg(r"Form $A^\top A$"): _gram,
        msg("Find its eigenvalues, and the singular values"): _eigenvalues,
        msg("Find the eigenvectors $v_i$"): _right_vectors,
        msg("Find the vectors $u_i$"): _left_vectors,
        msg("Write the factors, and multiply back"): _factors,
        msg("The sum of rank-one matrices"): _rank_one_sum,
        msg("The four subspaces"): _subspaces,
    }
    return [Step(title, list(parts(found, tex))) for title, parts in steps.items()]


def factor_formulas(found: ExactSVD, tex: Notation) -> list[str]:
    return [
        "U=" + tex.matrix(zip(*(u.entries for u in found.u), strict=True)),
        r"\Sigma=" + tex.matrix(found.sigma),
        r"V^\top=" + tex.matrix(v.entries for v in found.v),
    ]


def _gram(found: ExactSVD, tex: Notation) -> Parts:
    product = tex.matrix(linear.transposed(found.A)) + tex.matrix(found.A)
    yield Formulas([rf"A^\top A={product}", "=" + tex.matrix(found.characteristic.gram)])


def polynomial_formulas(found: Characteristic, tex: Notation) -> Formulas:
    cells = [
        [
            tex.combination([(ONE if i == j else ZERO, r"\lambda"), (-x, "")])
            for j, x in enumerate(row)
        ]
        for i, row in enumerate(found.gram)
    ]
    polynomial = ["=" + tex.polynomial(found.polynomial)]
    if found.polynomial not in found.factors and any(found.polynomial[1:]):
        polynomial.append("=" + tex.factored(found.factors))
    return Formulas([r"\det(\lambda I-A^\top A)=" + spaced(cells, "vmatrix"), *polynomial])


def _eigenvalues(found: ExactSVD, tex: Notation) -> Parts:
    yield polynomial_formulas(found.characteristic, tex)
    if all(value.is_rational for value in found.eigenvalues):
        yield msg("Its roots are the eigenvalues, largest first:")
    else:
        yield msg("With the quadratic formula, its roots are these eigenvalues, largest first:")
    values = list(enumerate(found.eigenvalues, start=1))
    yield Formulas(with_commas([rf"\lambda_{i}={tex.number(value)}" for i, value in values]))
    yield msg(r"The singular values are their square roots, $\sigma_i=\sqrt{{\lambda_i}}$:")
    roots = [
        _chain(rf"\sigma_{i}", rf"\sqrt{{{tex.number(value)}}}", tex.number(root(value)))
        for i, value in values[: min(found.shape)]
    ]
    yield Formulas(with_commas(roots))


def _right_vectors(found: ExactSVD, tex: Notation) -> Parts:
    yield msg(
        r"For each $\lambda$, solve $(A^\top A-\lambda I)\,x=0$ by row reduction. Clear any "
        "fractions, make the largest entry positive, and divide by the length."
    )
    first = 0
    for value, space in found.eigenspaces.items():
        if not value:
            yield msg(r"The vectors for $\lambda=0$ solve $Ax=0$. They complete $V$.")
        label = msg(r"For $\lambda={value}$:", value=tex.number(value))
        name = r"A^\top A" + (f"-{tex.factor(value)}I" if value else "")
        yield replace(_reduction(name, space.reduction, tex), label=label)
        yield from _basis(space, "v", first, found.v, tex)
        first += len(space.basis)


def _left_vectors(found: ExactSVD, tex: Notation) -> Parts:
    if found.rank:
        yield msg(r"Each $\sigma_i$ above zero gives $u_i=Av_i/\sigma_i$:")
    for i, value in enumerate(found.eigenvalues[: found.rank]):
        v, name = found.v[i], f"Av_{i + 1}"
        scale, unit = tex.factor(v.scale), tex.unit_vector(found.u[i])
        yield Formulas(
            [
                f"{name}={scale}{tex.matrix(found.A)}{tex.column(v.direction)}",
                f"={scale}{tex.column(found.image(i))},",
                rf"u_{i + 1}=\frac{{{name}}}{{{tex.number(root(value))}}}={unit}",
            ]
        )
    if missing := len(found.completion.basis):
        yield plural(
            r"$U$ needs {count} more column, perpendicular to the columns of $A$. "
            r"Solve $A^\top x=0$:",
            r"$U$ needs {count} more columns, perpendicular to the columns of $A$. "
            r"Solve $A^\top x=0$:",
            missing,
        )
        yield _reduction(r"A^\top", found.completion.reduction, tex)
        yield from _basis(found.completion, "u", found.rank, found.u, tex)


def _reduction(name: str, reduction: Reduction, tex: Notation) -> Formulas:
    start = f"{name}={tex.matrix(reduction.start)}"
    steps = [tex.row_operations(step) + tex.matrix(step.outcome) for step in reduction.steps]
    if len(steps) <= 2:
        return Formulas([start, *steps])
    return Formulas([start, r"\longrightarrow" + tex.matrix(reduction.reduced)], [start, *steps])


def _basis(
    space: NullSpace, letter: str, first: int, vectors: list[UnitVector], tex: Notation
) -> Parts:
    """The solutions x, then Gram–Schmidt if they need it, then the unit vectors."""
    steps = dict(enumerate(space.basis, start=first + 1))
    solutions = [f"x_{i}={tex.column(step.given)}" for i, step in steps.items()]
    units = [f"{letter}_{i}={tex.unit_vector(vectors[i - 1])}" for i in steps]
    if not any(any(step.shares) for step in space.basis):
        yield Formulas([*with_commas(solutions), r"\Longrightarrow", *with_commas(units)])
        return
    yield Formulas(with_commas(solutions))
    yield sentences(
        msg(
            r"These are not all perpendicular, so use Gram–Schmidt: from $x_j$ take away "
            r"$\frac{{x_j\cdot w_i}}{{w_i\cdot w_i}}\,w_i$ for each earlier $w_i$."
        ),
        msg("Any multiple of what is left will do as $w_j$, so take a tidy one."),
    )
    for i, step in steps.items():
        shares = [(-share, f"w_{j}") for j, share in zip(steps, step.shares, strict=False)]
        difference = tex.combination([(ONE, f"x_{i}"), *shares])
        if step.direction == step.remainder:
            yield Formulas([f"w_{i}={difference}={tex.column(step.direction)}"])
        else:
            rescaled = rf"\Longrightarrow\ w_{i}={tex.column(step.direction)}"
            yield Formulas([f"{difference}={tex.column(step.remainder)}", rescaled])
    yield msg("Divide each by its length:")
    yield Formulas(with_commas(units))


def _factors(found: ExactSVD, tex: Notation) -> Parts:
    yield msg(r"The $u_i$ are the columns of $U$, and the $v_i$ are the rows of $V^\top$.")
    yield Formulas(with_commas(factor_formulas(found, tex)))
    m, n = found.shape
    stretched = [[v.scale.times(x) for x in found.image(i)] for i, v in enumerate(found.v)]
    total = reduce(
        lambda rows, i: tuple(map(linear.plus, rows, found.term(i))),
        range(found.rank),
        ((ZERO,) * n,) * m,
    )
    yield Formulas(
        [
            r"(U\Sigma)\,V^\top=" + tex.matrix(zip(*stretched, strict=True)),
            tex.matrix(v.entries for v in found.v),
            f"={tex.matrix(total)}=A",
        ]
    )


def _rank_one_sum(found: ExactSVD, tex: Notation) -> Parts:
    if not found.rank:
        yield msg("$A$ is zero, so the sum has no terms.")
        return
    names = [rf"\sigma_{i}u_{i}v_{i}^\top" for i in range(1, found.rank + 1)]
    yield Formulas(["A=" + "+".join(names)])
    for i, name in enumerate(names):
        sigma = root(found.eigenvalues[i])
        stretch = tex.factor(sigma) and tex.factor(sigma) + r"\cdot "
        vectors = tex.unit_vector(found.u[i]) + tex.unit_vector(found.v[i], as_row=True)
        yield Formulas([f"{name}={stretch}{vectors}", "=" + tex.matrix(found.term(i))])


def _subspaces(found: ExactSVD, tex: Notation) -> Parts:
    r = found.rank
    yield sentences(
        msg("The rank is {rank}. Each of these bases is orthonormal.", rank=r),
        msg("A space that holds only 0 has an empty basis.") if r in (0, *found.shape) else None,
    )
    u, v = (
        [f"{letter}_{i}={tex.unit_vector(vector)}" for i, vector in enumerate(vectors, start=1)]
        for letter, vectors in (("u", found.u), ("v", found.v))
    )
    for name, basis in (
        (msg("Column space of $A$:"), u[:r]),
        (msg(r"Left null space, where $A^\top x=0$:"), u[r:]),
        (msg("Row space of $A$:"), v[:r]),
        (msg("Null space, where $Ax=0$:"), v[r:]),
    ):
        yield Formulas(with_commas(basis) or [r"\emptyset"], label=name)


def _chain(*sides: str) -> str:
    """An equation that does not say the same thing twice."""
    return "=".join(dict.fromkeys(sides))
