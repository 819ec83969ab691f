"""The replay page's pictures: a bar for each score, and the dice of each throw."""

from collections.abc import Sequence

from pegboard.gamekit import Drawing, Event, Frame, dice_tray, scoreboard


def draw(events: Sequence[Event], names: Sequence[str], goal: int) -> Drawing:
    """A frame for each throw."""
    start = scoreboard(names, [0] * len(names), goal) + dice_tray(0, [], "", 0)
    frames = [Frame(-1, f"First to {goal} wins. A throw with any 1 scores nothing.", start)]
    for index, event in enumerate(events):
        faces = [int(face) for face in event.detail.split()]
        dice = "one die" if len(faces) == 1 else f"{len(faces)} dice"
        ending = f", and banks {event.points}" if event.points else ": bust"
        board = scoreboard(names, event.scores, goal, event.seat)
        tray = dice_tray(event.seat, [faces], "banked", event.points)
        frames.append(Frame(index, f"{names[event.seat - 1]} throws {dice}{ending}.", board + tray))
    return Drawing(frames, round="turn")
