#!/usr/bin/env python3
"""A generator as a program: SplitMix64 (Steele, Lea and Flood), as raw little-endian bytes on stdout.

    rngcrush nist --cmd 'python3 examples/program.py {seed}' --width 64
"""
import struct
import sys

MASK = 2**64 - 1
BLOCK = 4096


def outputs(state):
    while True:
        state = (state + 0x9E3779B97F4A7C15) & MASK
        z = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        yield z ^ z >> 31


stream = outputs(int(sys.argv[1]))
while True:  # rngcrush ends the program when it has read enough
    sys.stdout.buffer.write(struct.pack(f"<{BLOCK}Q", *(next(stream) for _ in range(BLOCK))))
