#!/usr/bin/env python3
"""Adds up the counts of each word. The lines of one word come together."""

import sys
from itertools import groupby
from operator import itemgetter


def main():
    pairs = (line.split("\t") for line in sys.stdin)
    for word, group in groupby(pairs, key=itemgetter(0)):
        total = sum(int(count) for _, count in group)
        sys.stdout.write(f"{word}\t{total}\n")


if __name__ == "__main__":
    main()
