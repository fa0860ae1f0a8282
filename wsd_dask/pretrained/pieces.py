"""From the text around an occurrence to the word pieces that a network reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

HIDDEN = "\ufffc"  # in a text, stands for a word that the network must not see
_LONGEST_KEYWORD = 16  # pieces
_LONGEST_PIECE = 12  # characters, generously, on average


@dataclass(frozen=True)
class Passage:
    ids: list[int]
    keyword: slice
    blanks: list[int]  # where the network is asked for another word like the keyword


class Splitter:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text
        self.padding: int = tokenizer.pad_token_id or 0
        self.unknown: int = tokenizer.unk_token_id or 0
        self.mask: int = self.unknown if tokenizer.mask_token is None else tokenizer.mask_token_id
        probe = self.tokenizer.encode("a")
        text = [place for place, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.opening, self.closing = probe.ids[: text[0]], probe.ids[text[-1] + 1 :]

    def passages(
        self, texts: Iterable[tuple[str, str, str]], reach: int, prompt: str = ""
    ) -> list[Passage]:
        """Each (left, keyword, right), cut to `reach` pieces on each side.

        A prompt follows the keyword. Each `HIDDEN` in it is a blank.
        """
        asked = self.ids(prompt)
        passages = []
        for left, keyword, right in texts:
            # Some tokenizers make the space before a word part of its first piece.
            space = " " if left[-1:].isspace() else ""
            before = self.ids(left[-reach * _LONGEST_PIECE :].rstrip())[-reach:]
            word = self.ids(space + keyword)[:_LONGEST_KEYWORD] or [self.unknown]
            after = self.ids(right[: reach * _LONGEST_PIECE])[:reach]
            start = len(self.opening) + len(before)
            stop = start + len(word)
            ids = [*self.opening, *before, *word, *asked, *after, *self.closing]
            blanks = [stop + place for place, piece in enumerate(asked) if piece == self.mask]
            passages.append(Passage(ids, slice(start, stop), blanks))
        return passages

    def word(self, piece: int) -> str:
        """The piece as text. One that only continues a word keeps its marks, such as ``##s``."""
        return self.tokenizer.decode([piece]).strip()

    def ids(self, text: str) -> list[int]:
        ids = []
        for part in text.split(HIDDEN):
            ids += [*self.tokenizer.encode(part.rstrip(), add_special_tokens=False).ids, self.mask]
        return ids[:-1]
