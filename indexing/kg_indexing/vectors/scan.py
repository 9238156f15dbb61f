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


def masks(direction: Floats) -> Bits:
    """A query's signs, its greater two thirds of dimensions, and its greatest third."""
    sizes = np.abs(direction)
    steps = np.sort(sizes)[[len(sizes) // 3, 2 * len(sizes) // 3]]
    return packed(np.array([direction > 0, sizes > steps[0], sizes > steps[1]]))


@kernel
def shortlist(signs: Bits, masks: Bits, held: Bits, digests: Bits, numbers: Ints, size: int) -> Ints:
    """At least `size` of these numbers, all up to some distance, among those whose vector is held.

    The distance is the signs that differ from `masks[0]`, counted once for each further mask that has their
    bit: Hamming's, in which the query's greater dimensions weigh more. A histogram finds the cut unsorted.
    """
    known = min(len(held), len(digests))
    distances = np.full(len(digests), FAR, np.uint16)
    for number in range(known):
        distances[number] = FAR * (held[number] != digests[number])
    for word in range(len(signs)):
        own, great, greater = masks[0, word], masks[1, word], masks[2, word]
        for number in range(known):
            differing = signs[word, number] ^ own
            distances[number] += _ones(differing & great) + _ones(differing & greater)
    counts = np.zeros(2 * FAR, np.int32)
    for number in numbers:
        counts[distances[np.uint32(number)]] += 1
    cut = taken = 0
    while taken < size and cut < FAR:
        taken += counts[cut]
        cut += 1
    chosen, at = np.empty(taken + 1, np.int32), np.uint32(0)
    for number in numbers:
        chosen[at] = number
        at += np.uint32(distances[np.uint32(number)] < cut)
    return chosen[:taken]


@kernel
def _ones(bits: np.uint64) -> np.int32:
    """The population count, in the form that the compiler turns into one instruction."""
    u = np.uint64
    bits -= (bits >> u(1)) & u(0x5555555555555555)
    bits = (bits & u(0x3333333333333333)) + ((bits >> u(2)) & u(0x3333333333333333))
    bits = (bits + (bits >> u(4))) & u(0x0F0F0F0F0F0F0F0F)
    return np.int32((bits * u(0x0101010101010101)) >> u(56))


@kernel
def products(codes: NDArray[np.int8], scales: Floats, numbers: Ints, vector: NDArray[np.int16]) -> Floats:
    """`codes[numbers] @ vector * scales[numbers]`, summed in integers, many at a time."""
    result = np.empty(len(numbers), np.float32)
    for i, number in enumerate(numbers):
        total = np.int32(0)
        for j in range(len(vector)):
            total = np.int32(total + np.int32(codes[number, j]) * np.int32(vector[j]))
        result[i] = total * scales[number]
    return result
