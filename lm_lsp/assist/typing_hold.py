"""Which findings to hold back while the writer types."""

from collections.abc import Callable

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.kinds import Kind
from lm_lsp.prose.document import Document
from lm_lsp.prose.tokens import is_word, tokenise

REACH = 4  # words before the cursor whose grammar may still depend on what is being typed
_SETTLED = (Kind.SPELLING.code, Kind.CAPITAL.code, Kind.REPEATED.code)


def still_being_typed(document: Document, cursor: int) -> Callable[[Finding], bool]:
    """The word that ends at the cursor; and, at the end of an unfinished sentence, whatever
    depends on the words to come. Half a word also makes its neighbours look wrong."""
    end = cursor - document.text.endswith(" ", 0, cursor)
    word_start = reach_start = cursor + 1
    for placed in document.sentences_between(end, end):
        forms, spans = tokenise(placed.sentence.prose[: end - placed.start].rstrip("'’"))
        if forms and is_word(forms[-1]):
            at_word_end = end == cursor and not document.text[cursor : cursor + 1].isalnum()
            if at_word_end:
                word_start = placed.start + spans[-1][0]
            if at_word_end or placed.end == end:
                reach_start = placed.start + spans[-REACH:][0][0]

    def held(finding: Finding) -> bool:
        start = word_start if finding.code in _SETTLED else reach_start
        return finding.end > start and finding.start <= cursor

    return held
