"""The board: streets of thirty holes, and two pegs for each player. As SVG, and as text."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

STREET, GROUP, LAP = 30, 5, 120
SKUNK_LINE = 90
PITCH, GROUP_GAP, LANE_GAP, STREET_GAP = 12, 6, 14, 58
MARGIN, TOP = 46, 36
WIDTH = 2 * MARGIN + (STREET - 1) * PITCH + (STREET // GROUP - 1) * GROUP_GAP
TEXT_STREET = 60


class Pegs(NamedTuple):
    """One player's: the front peg is the score, and the back peg the score before."""

    front: int = 0
    back: int = 0

    def at(self, score: int) -> "Pegs":
        """These pegs once the score is `score`."""
        return self if score == self.front else Pegs(score, self.front)


def board_svg(pegs: Sequence[Pegs], goal: int) -> str:
    """The streets wind from the top left to the game hole."""
    holes = _holes(goal)
    streets = max(math.ceil(holes / STREET), 1)
    height = 2 * TOP + (streets - 1) * STREET_GAP - 8
    parts = [f'<rect class="wood" width="{WIDTH}" height="{height}" rx="16"/>']
    for seat in range(len(pegs)):
        parts.append(f'<path class="lane seat-{seat + 1}" d="{_lane(seat, holes, streets)}"/>')
    groups = [(first, min(first + GROUP - 1, holes)) for first in range(1, holes + 1, GROUP)]
    rows = [f"M{_spot(a, seat)}L{_spot(b, seat)}h.1" for a, b in groups for seat in range(2)]
    ends = [f"M{_spot(hole, seat, holes)}h.1" for hole in (0, holes + 1) for seat in range(2)]
    parts.append(f'<path class="holes" stroke-dasharray="0 {PITCH}" d="{"".join(rows + ends)}"/>')
    parts += _marks(holes, goal)
    for seat, own in enumerate(pegs):
        for kind, score in (("back", own.back), ("front", own.front)):
            x, y = _spot(_hole_of(score, goal), seat, holes).split()
            parts.append(
                f'<circle class="peg {kind} seat-{seat + 1}" r="{5.5 + (kind == "front")}" '
                f'style="transform:translate({x}px,{y}px)"/>'
            )
    told = f"The board, with pegs at {pegs[0].front} and {pegs[1].front} of {goal}"
    frame = f'class="board" viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{told}"'
    return f"<svg {frame}>{''.join(parts)}</svg>"


def board_text(pegs: Sequence[Pegs], goal: int, marks: Sequence[str]) -> Iterator[str]:
    """A line for each player in each street of sixty. `marks` are capitals for the front pegs."""
    holes = _holes(goal)
    for first in range(1, holes + 1, TEXT_STREET):
        street = range(first, min(first + TEXT_STREET, holes + 1))
        for seat, (own, mark) in enumerate(zip(pegs, marks, strict=True)):
            taken = {_hole_of(own.back, goal): mark.lower(), _hole_of(own.front, goal): mark}
            row = "".join(taken.get(hole, ".") + " " * (hole % GROUP == 0) for hole in street)
            yield f"  {'' if seat else first:>3} {row.rstrip()}"


def _holes(goal: int) -> int:
    """Those before the game hole. A longer game goes round again."""
    return min(goal - 1, LAP)


def _hole_of(score: int, goal: int) -> int:
    return _holes(goal) + 1 if score >= goal else score and (score - 1) % LAP + 1


def _spot(hole: int, seat: int, holes: int = LAP) -> str:
    """The x and y of a hole. The start and the game hole stand off from the ends."""
    on_street = min(max(hole, 1), max(holes, 1))
    street, place = divmod(on_street - 1, STREET)
    along = place * PITCH + place // GROUP * GROUP_GAP + (hole - on_street) * 2 * PITCH
    heading = -1 if street % 2 else 1
    x = MARGIN + along if heading > 0 else WIDTH - MARGIN - along
    return f"{x} {TOP + street * STREET_GAP + heading * (2 * seat - 1) * LANE_GAP // 2}"


def _lane(seat: int, holes: int, streets: int) -> str:
    path = f"M{_spot(0, seat)}"
    for street in range(streets - 1):
        end = (street + 1) * STREET
        clockwise = street % 2 == 0
        path += f"L{_spot(end, seat)}A1 1 0 0 {clockwise:d} {_spot(end + 1, seat)}"
    return f"{path}L{_spot(holes + 1, seat, holes)}"


def _marks(holes: int, goal: int) -> Iterator[str]:
    """The number of every tenth hole, and of the game hole."""
    numbered = {hole: str(hole) for hole in range(10, holes, 10)} | {holes + 1: str(goal)}
    if goal == LAP + 1:
        numbered[SKUNK_LINE] = f"skunk {SKUNK_LINE}"
    for hole, text in numbered.items():
        x, y = map(int, _spot(hole, 0, holes).split())
        above = TOP + round((y - TOP) / STREET_GAP) * STREET_GAP - LANE_GAP - 4
        yield f'<text x="{x - 16 * text.startswith("skunk")}" y="{above}">{text}</text>'
