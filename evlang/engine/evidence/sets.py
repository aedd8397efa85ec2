"""Subsets of a frame as bits. An array of them has its 64-bit words along the first axis."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from evlang.base.arrays import Array, runs, slices

_MIX = np.uint64(0x9E3779B97F4A7C15)


def word_count(size: int) -> int:
    return (size + 63) // 64


def encode(masks: Iterable[int], size: int) -> Array:
    words = word_count(size)
    raw = b"".join(mask.to_bytes(8 * words, "little") for mask in masks)
    return np.frombuffer(raw, "<u8").reshape(-1, words).T.copy()


def decode(sets: Array) -> list[int]:
    if len(sets) == 1:
        return list(sets[0].tolist())
    return [int.from_bytes(words.tobytes(), "little") for words in sets.T.astype("<u8")]


def like(mask: int, sets: Array) -> Array:
    """One set, shaped to broadcast against `sets`."""
    return encode([mask], 64 * len(sets)).reshape(-1, *[1] * (sets.ndim - 1))


@lru_cache(maxsize=8)
def power_set(size: int) -> Array:
    return np.arange(2**size, dtype=np.uint64).reshape(1, -1, 1)


@lru_cache(maxsize=8)
def singles(size: int) -> Array:
    return encode([0, *(1 << place for place in range(size)), 2**size - 1], size)[:, :, None]


def meeting(sets: Array, mask: int) -> Array:
    """Which sets share a member with this one."""
    return np.asarray((sets & like(mask, sets)).any(axis=0))


def cardinality(sets: Array) -> Array:
    return np.asarray(np.bitwise_count(sets).sum(axis=0, dtype=np.intp))


def members(sets: Array, size: int) -> Array:
    """For each hypothesis and each set of a flat array, whether it is in."""
    raw = np.ascontiguousarray(sets.T, "<u8").view(np.uint8)
    return np.unpackbits(raw, axis=1, count=size, bitorder="little").T.view(bool)


def listed(sets: Array, size: int) -> tuple[Array, Array]:
    """Each member of each set of a flat array, and its set. Words with no member cost little."""
    words, which = np.nonzero(sets)
    places, found = np.nonzero(members(sets[words, which][None], min(size, 64)))
    return 64 * words[found] + places, which[found]


def from_members(flags: Array) -> Array:
    """The inverse of `members`."""
    raw = np.zeros((flags.shape[1], 8 * word_count(len(flags))), np.uint8)
    raw[:, : (len(flags) + 7) // 8] = np.packbits(flags, axis=0, bitorder="little").T
    return raw.view("<u8").T.copy()


def _hash_order(rows: Array, sets: Array) -> tuple[Array, Array]:
    """An order that sorts by row and then by a hash of the set, and those keys in that order.

    Row, hash and position are packed in one word, since sorting values is several times faster
    than `argsort`.
    """
    count = len(rows)
    low_bits, row_bits = count.bit_length(), int(rows.max(initial=0)).bit_length()
    keys = np.zeros(count, np.uint64)
    for some in slices(count, 2):
        part = keys[some]
        for words in sets[:, some]:
            part ^= words
            part ^= part >> np.uint64(32)
            part *= _MIX
        part >>= np.uint64(row_bits + low_bits)
        if row_bits:
            part |= rows[some].astype(np.uint64) << np.uint64(64 - row_bits - low_bits)
        part <<= np.uint64(low_bits)
        part |= np.arange(some.start, some.stop, dtype=np.uint64)
    keys.sort()
    order = (keys & np.uint64(2**low_bits - 1)).view(np.int64)
    keys >>= np.uint64(low_bits)
    return order, keys


def _separated(order: Array, keys: Array, sets: Array) -> tuple[Array, Array]:
    """Compare sets with equal keys exactly, and sort again the few that only share a hash."""

    def differ(positions: Array) -> Array:
        ordered = sets.take(positions, axis=1)
        return np.append(True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0))[: len(positions)]

    new = np.append(True, keys[1:] != keys[:-1])[: len(keys)]
    if (collisions := differ(order) & ~new).any():
        clashing = np.unique(keys[collisions])
        starts = np.searchsorted(keys, clashing)
        mixed = runs(starts, np.searchsorted(keys, clashing, "right") - starts)
        order[mixed] = order[mixed][np.lexsort((*sets[:, order[mixed]], keys[mixed]))]
        new[mixed] |= differ(order[mixed])
    return order, np.flatnonzero(new)


def group(rows: Array, sets: Array) -> tuple[Array, Array]:
    """An order that sorts by row and brings equal sets together, and where each group starts."""
    return _separated(*_hash_order(rows, sets), sets)


def repeats(rows: Array, sets: Array) -> tuple[Array, Array]:
    """As `group`, but it may leave out entries that are the only ones of their row and set."""
    order, keys = _hash_order(rows, sets)
    same = np.concatenate([[False], keys[1:] == keys[:-1], [False]])
    shared = slice(None) if 2 * same.sum() > len(keys) else np.flatnonzero(same[1:] | same[:-1])
    return _separated(order[shared], keys[shared], sets)


def distinct(sets: Array) -> tuple[Array, Array]:
    """The distinct sets of a flat array, and the position of each set among them."""
    order, starts = group(np.zeros(sets.shape[1], np.intp), sets)
    codes = np.empty(len(order), np.intp)
    codes[order] = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
    return sets[:, order[starts]], codes


def reading_order(sets: Array) -> Array:
    """Small sets first, and otherwise in the frame's order: a, b, c, ab, ac, bc, abc."""
    raw = np.ascontiguousarray(sets.T, "<u8").view(np.uint8)
    mirrored = np.packbits(np.unpackbits(raw, axis=1, bitorder="little"), axis=1).view(">u8")
    return np.asarray(np.lexsort((*~mirrored.T[::-1], cardinality(sets))))
