"""A worked solution as a LaTeX document."""

from collections.abc import Sequence

from svdcore.messages import msg
from svdlab.figures.formulas import Formulas, Step
from svdlab.locale import tr, translated

# The English document needs only what every installation of LaTeX has. Each catalogue names the
# class and the compiler for its own script.
_OPENING = msg("% Compile with pdflatex.\n\\documentclass[a4paper]{{article}}")
_PREAMBLE = r"""\usepackage{amsmath,graphicx}
\usepackage[margin=22mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
% Formulas run on like words, and one that is wider than the page is scaled down to fit.
\newenvironment{formulas}{\begin{quote}\raggedright\lineskip=8pt\lineskiplimit=8pt}{\end{quote}}
\makeatletter\@beginparpenalty=10000\makeatother % and stay on the page of the words before them
\newsavebox{\piecebox}
\newcommand{\piece}[1]{\sbox{\piecebox}{$\displaystyle{}#1$}%
  \ifdim\wd\piecebox>\linewidth\resizebox{\linewidth}{!}{\usebox{\piecebox}}%
  \else\usebox{\piecebox}\fi}
\begin{document}"""


def latex_document(matrix: str, steps: Sequence[Step]) -> bytes:
    """`matrix` is A, as LaTeX. The document is in the current language."""
    title = tr("Singular value decomposition")
    lines = [translated(_OPENING), _PREAMBLE, rf"{{\LARGE {title}}}", _formulas([f"A={matrix}"])]
    for step in steps:
        lines.append(rf"\section{{{translated(step.title)}}}")
        for part in step.parts:
            if isinstance(part, Formulas):
                lines += [rf"\textbf{{{translated(part.label)}}}\nopagebreak"] * bool(part.label)
                lines.append(_formulas(part.detail or part.pieces))
            else:
                lines.append(translated(part))
    return "\n\n".join([*lines, r"\end{document}" + "\n"]).encode()


def _formulas(pieces: Sequence[str]) -> str:
    body = "\n".join(rf"  \piece{{{piece}}}" + r"\quad" * piece.endswith(",") for piece in pieces)
    return "\\begin{formulas}\n" + body + "\n\\end{formulas}"
