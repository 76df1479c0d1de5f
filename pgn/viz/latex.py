"""The coloured summary as a LaTeX document, which any engine compiles with no extra package."""

import re

from pgn.trace import Trace
from pgn.viz.words import FILLS, KINDS, Word, sentences

_MACROS = r"""
\newcommand{\pgnbox}[2]{{\setlength{\fboxsep}{0.5pt}\colorbox{pgn#1}{\strut #2}}}
\newcommand{\pgncopied}[1]{\pgnbox{copied}{#1}}
\newcommand{\pgnechoed}[1]{\pgnbox{echoed}{\underline{\smash{#1}}}}
\newcommand{\pgnnew}[1]{\pgnbox{new}{\bfseries\underline{\smash{#1}}}}
% pdfLaTeX stops at a character that it does not know, so that one is printed as its code.
\ifdefined\Umathchar
  \newcommand{\pgnchar}[2]{#1}
\else
  \usepackage[T1]{fontenc}
  \newcommand{\pgnchar}[2]{\ifcsname u8:\detokenize{#1}\endcsname #1\else [U+#2]\fi}
\fi
"""
_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
# Two of these in a row would be set as one other sign.
_LIGATURE = re.compile(r"([-',])(?=\1)")
_ALWAYS_KNOWN = re.compile(r"[ -~À-ÿ£‘’“”–—]")


def to_latex(trace: Trace) -> str:
    colors = [
        rf"\definecolor{{pgn{kind}}}{{RGB}}{{{','.join(map(str, bytes.fromhex(fill)))}}}"
        for kind, fill in FILLS.items()
    ]
    paragraphs = ["".join(map(_word, words)) for words in sentences(trace)]
    if any(token.kind for token in trace.tokens):
        legend = "; ".join(rf"\pgn{kind}{{{kind}}} {meaning}" for kind, meaning in KINDS.items())
        paragraphs.append(rf"\smallskip{{\footnotesize {legend}.\par}}")
    preamble = "\n".join([r"\documentclass{article}", r"\usepackage{color}", *colors]) + _MACROS
    body = "\n\n".join(paragraphs)
    return f"{preamble}\\begin{{document}}\n\\raggedright\n\n{body}\n\n\\end{{document}}\n"


def _word(word: Word) -> str:
    kind, text = word.token.kind, _escaped(word.token.text)
    return _escaped(word.gap) + (rf"\pgn{kind}{{{text}}}" if kind else f"{{{text}}}")


def _escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", "".join(map(_character, text)))


def _character(character: str) -> str:
    if not character.isprintable():
        return " " if character.isspace() else ""
    if _ALWAYS_KNOWN.match(character):
        return _ESCAPES.get(character, character)
    return rf"\pgnchar{{{character}}}{{{ord(character):04X}}}"
