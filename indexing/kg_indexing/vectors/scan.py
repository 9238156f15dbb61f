"""The kernels of the vector search."""

import numpy as np
from numpy.typing import NDArray

from kg_ontologies.arrays import Flags, Floats, Ints, kernel

Bits = NDArray[np.uint64]
FAR = 2**13
"""More than any two vectors differ by."""


def packed(flags: Flags) -> Bits:
    """Each row's flags in 64-bit words."""
    octets = np.zeros((len(flags), -(-flags.shape[1] // 64) * 8), np.uint8)
    octets[:, : -(-flags.shape[1] // 8)] = np.packbits(flags, axis=1)
    return octets.view(np.uint64)


@kernel
def differing_signs(signs: Bits, masks: Bits, held: Bits, digests: Bits) -> Ints:
    """For each document, the signs that differ from `masks[0]`, counted once for each further mask that
    has their bit: a Hamming distance in which the query's greater dimensions weigh more. `FAR` where the
    vector held is not the document's."""
    size = min(len(held), len(digests))
    distances = np.full(len(digests), FAR, np.int32)
    for number in range(size):
        distances[number] = FAR * (held[number] != digests[number])
    for word in range(len(signs)):
        row, own, great, greater = signs[word], masks[0, word], masks[1, word], masks[2, word]
        for number in range(size):
            differing = row[number] ^ own
            distances[number] += _ones(differing & great) + _ones(differing & greater)
    return distances


@kernel
def _ones(bits: np.uint64) -> np.int32:
    """The population count, in the form that the compiler turns into one instruction."""
    u = np.uint64
    bits -= (bits >> u(1)) & u(0x5555555555555555)
    bits = (bits & u(0x3333333333333333)) + ((bits >> u(2)) & u(0x3333333333333333))
    bits = (bits + (bits >> u(4))) & u(0x0F0F0F0F0F0F0F0F)
    return np.int32((bits * u(0x0101010101010101)) >> u(56))


@kernel
def least(distances: Ints, numbers: Ints, size: int) -> Ints:
    """At least `size` of these numbers: all up to some distance, which a histogram finds with no sorting."""
    counts = np.zeros(FAR + 1, np.int32)
    for number in numbers:
        counts[min(distances[number], FAR)] += 1
    cut = taken = 0
    while taken < size and cut < FAR:
        taken += counts[cut]
        cut += 1
    chosen, at = np.empty(taken + 1, np.int32), 0
    for number in numbers:
        chosen[at] = number
        at += distances[number] < cut
    return chosen[:taken]


@kernel
def products(codes: NDArray[np.int8], numbers: Ints, vector: Floats) -> Floats:
    """`codes[numbers] @ vector`, summed in integers, which the processor does many at a time."""
    step = max(np.abs(vector).max(), 1e-9) / 2047
    rounded = np.rint(vector / step).astype(np.int16)
    result = np.empty(len(numbers), np.float32)
    for i, number in enumerate(numbers):
        row, total = codes[number], np.int32(0)
        for j in range(len(rounded)):
            total = np.int32(total + np.int32(row[j]) * np.int32(rounded[j]))
        result[i] = total * step
    return result
