#!/usr/bin/env python3
"""Prints each word of the input with a count of 1."""

import sys


def main():
    for line in sys.stdin:
        for word in line.split():
            sys.stdout.write(f"{word}\t1\n")


if __name__ == "__main__":
    main()
