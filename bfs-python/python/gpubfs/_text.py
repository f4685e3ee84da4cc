"""Columns of text as pieces of UTF-8, which the native module numbers on all cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

#: Where each row starts and the last one ends, and the bytes.
Piece: TypeAlias = tuple[NDArray[np.int64], NDArray[np.uint8]]

#: A piece is one task for a core, and its strings stay in the cache while it is made.
PIECE_ROWS = 8192


@dataclass(frozen=True)
class FrameText:
    """Text that stays with Arrow or Polars, and so needs no Python object for each row."""

    rows: Any
    split: Callable[[Any], Iterator[Piece]]

    dtype = np.dtype(object)

    def __len__(self) -> int:
        return len(self.rows)


def pieces(text: FrameText | NDArray[Any]) -> Iterator[Piece]:
    """The rows in their order."""
    if isinstance(text, FrameText):
        return text.split(text.rows)
    return (_encode(rows.tolist()) for rows in slices(text))


def slices(rows: Any) -> Iterator[Any]:
    return (rows[start : start + PIECE_ROWS] for start in range(0, len(rows), PIECE_ROWS))


def split_arrow(text: Any) -> Iterator[Piece]:
    """Shares the buffers of a `ChunkedArray` of `large_string`."""
    for rows in (rows for chunk in text.chunks for rows in slices(chunk)):
        _, offsets, data = rows.buffers()
        offsets = np.frombuffer(offsets, np.int64, len(rows) + 1, 8 * rows.offset)
        yield np.require(offsets, requirements=["ALIGNED"]), np.frombuffer(data, np.uint8)


def split_polars(text: Any) -> Iterator[Piece]:
    for rows in slices(text):
        data = rows.str.join("").item().encode()
        yield _offsets(rows.str.len_bytes().to_numpy()), np.frombuffer(data, np.uint8)


def _encode(rows: list[str]) -> Piece:
    joined = "".join(rows)
    data = np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8)
    offsets = _offsets(np.fromiter(map(len, rows), np.int64, len(rows)))
    if len(data) > len(joined):
        character_starts = np.flatnonzero(data & 0xC0 != 0x80)
        offsets = np.append(character_starts, len(data))[offsets]
    return offsets, data


def _offsets(lengths: NDArray[Any]) -> NDArray[np.int64]:
    return np.append(0, lengths.cumsum(dtype=np.int64))
