"""What LaTeX's commands and environments mean to a reader."""

from enum import Enum, auto


class Role(Enum):
    PROSE = auto()  # its last argument is part of the sentence
    HEADING = auto()  # its argument stands alone
    ASIDE = auto()  # its argument stands alone, and the sentence runs on around it
    PLACEHOLDER = auto()  # with its arguments, it reads as a word or two
    IGNORE = auto()  # with its arguments, it reads as nothing
    SWITCH = auto()  # it reads as nothing, and takes no arguments
    ITEM = auto()


_NAMES = {
    Role.PROSE: "emph textbf textit textsl textrm textsf textup textmd textnormal underline "
    "uline sout hl text mbox textcolor colorbox href hyperref enquote alert multicolumn multirow",
    Role.HEADING: "part chapter section subsection subsubsection paragraph subparagraph title "
    "subtitle caption subcaption captionof frametitle framesubtitle abstract",
    Role.ASIDE: "footnote footnotetext thanks marginpar sidenote endnote todo",
    Role.PLACEHOLDER: "texttt url path nolinkurl code file cite citet citeauthor citeyear textcite "
    "ref eqref pageref autoref cref Cref nameref gls Gls glspl ac acs acl si SI qty num unit ce "
    "ensuremath foreignlanguage textsuperscript textsubscript",
    Role.IGNORE: "label index citep autocite parencite footcite nocite vspace hspace color input "
    "include includegraphics usepackage RequirePackage documentclass newcommand renewcommand "
    "providecommand newenvironment renewenvironment DeclareMathOperator newtheorem def let "
    "setlength addtolength setcounter addcontentsline bibliography bibliographystyle pagestyle "
    "thispagestyle hypersetup lstset tikzset graphicspath author date affiliation address email "
    "institute cline cmidrule rule phantom hyphenation definecolor footnotemark selectlanguage",
    Role.SWITCH: "em it bf rm sf sl sc itshape bfseries scshape rmfamily sffamily normalfont tiny "
    "scriptsize footnotesize small normalsize large Large LARGE huge Huge centering raggedright "
    "indent protect relax xspace hfill vfill quad qquad smallskip medskip bigskip "
    "linebreak nolinebreak pagebreak newpage clearpage maketitle tableofcontents appendix hline "
    "toprule midrule bottomrule pause",
    Role.ITEM: "item bibitem par newline noindent",
}
COMMANDS = {name: role for role, names in _NAMES.items() for name in names.split()}
MATH_ENVIRONMENTS = (
    "equation align alignat flalign gather multline eqnarray displaymath math IEEEeqnarray dmath "
    "subequations split cases tikzcd"
).split()
IGNORED_ENVIRONMENTS = (
    "verbatim Verbatim lstlisting minted alltt comment tikzpicture picture pspicture axis "
    "algorithmic thebibliography filecontents macrocode"
).split()
