"""Filling in one form many times. Python's `%` would cost a fifth of a program's whole game."""

import numpy as np
from numpy.typing import NDArray

from pegboard import kernel

Bytes = NDArray[np.uint8]

BLANK, COMMA, MINUS, ZERO = b"\0,-0"
TEN = np.uint64(10)
LONGEST_NUMBER = 20


def filled_in(form: str, numbers: NDArray[np.int64]) -> str:
    """`form` once for each row, with the row's numbers for its `%d`, joined by commas."""
    blanked = np.frombuffer(form.replace("%d", chr(BLANK)).encode(), np.uint8)
    text = np.empty(len(numbers) * (len(blanked) + 1) + LONGEST_NUMBER * numbers.size, np.uint8)
    return str(text[: _fill_in(blanked, np.ascontiguousarray(numbers), text)][:-1].data, "utf-8")


@kernel(_nrt=False)
def _fill_in(form: Bytes, numbers: NDArray[np.int64], text: Bytes) -> int:
    """Returns the length of the text, with a comma after every row."""
    end = 0
    for row in range(len(numbers)):
        column = 0
        for letter in form:
            if letter == BLANK:
                end, column = _write_number(numbers[row, column], text, end), column + 1
            else:
                text[np.uint64(end)], end = letter, end + 1
        text[end], end = COMMA, end + 1
    return end


@kernel(_nrt=False)
def _write_number(number: int, text: Bytes, start: int) -> int:
    if number < 0:
        text[start], start = MINUS, start + 1
    left, digits = np.uint64(abs(number)), 1
    while left >= TEN:
        left, digits = left // TEN, digits + 1
    left = np.uint64(abs(number))
    for place in range(start + digits - 1, start - 1, -1):
        text[place], left = np.uint64(ZERO) + left % TEN, left // TEN
    return start + digits
