"""The corpus as word numbers in a file, so that memory grows with the vocabulary alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import IO

import numpy as np
from numpy.typing import NDArray

from corpus.text import words

Numbers = NDArray[np.int32]

# Papers are read back in blocks of about this many words: enough to hide the cost of a read, and few enough
# that one batch mixes many parts of the corpus.
BLOCK_WORDS = 8192

END_OF_PAPER = 0  # among the file's codes
RARE = -1  # the number of a word outside the vocabulary


@dataclass(frozen=True)
class EncodedCorpus:
    vocabulary: list[str]  # most frequent first; a word's number is its place here
    counts: NDArray[np.int64]  # by number
    length: int  # in words, the rare ones included
    file: IO[bytes]  # codes, given to words in the order that they first occur
    extents: list[tuple[int, int]]  # the offset and size of each block, in bytes
    numbers: Numbers  # by code

    def blocks(self, random: np.random.Generator) -> Iterator[tuple[Numbers, Numbers]]:
        """Blocks of whole papers in random order: the vocabulary's words, and the paper of each."""
        for offset, size in random.permutation(self.extents):
            self.file.seek(offset)
            codes = np.frombuffer(self.file.read(size), dtype=np.int32)
            numbers, papers = self.numbers[codes], np.cumsum(codes == END_OF_PAPER, dtype=np.int32)
            yield numbers[numbers != RARE], papers[numbers != RARE]


def encode(texts: Iterable[str], file: IO[bytes], min_count: int) -> EncodedCorpus:
    """Tokenise the texts once, into an empty file that must stay open while the corpus is in use."""
    codes: dict[str, int] = defaultdict(count(END_OF_PAPER + 1).__next__)
    counts = np.zeros(0, dtype=np.int64)
    extents = []
    for block in _code_blocks(texts, codes):
        extents.append((file.tell(), block.nbytes))
        file.write(block.tobytes())
        if len(counts) <= len(codes):
            counts = np.pad(counts, (0, len(codes) + 1))
        np.add.at(counts, block[block != END_OF_PAPER], 1)

    frequent = (word for word, code in codes.items() if counts[code] >= min_count)
    vocabulary = sorted(frequent, key=lambda word: (-counts[codes[word]], word))
    kept = [codes[word] for word in vocabulary]
    numbers = np.full(len(codes) + 1, RARE, dtype=np.int32)
    numbers[kept] = np.arange(len(kept))
    return EncodedCorpus(vocabulary, counts[kept], int(counts.sum()), file, extents, numbers)


def _code_blocks(texts: Iterable[str], codes: dict[str, int]) -> Iterator[Numbers]:
    block: list[int] = []
    for text in texts:
        block.extend(map(codes.__getitem__, words(text)))
        block.append(END_OF_PAPER)
        if len(block) >= BLOCK_WORDS:
            yield np.array(block, dtype=np.int32)
            block = []
    if block:
        yield np.array(block, dtype=np.int32)
