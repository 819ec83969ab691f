"""`champion` against itself as it was at an earlier commit, which is taken from git's history.

Given a folder, the match is kept there and can be resumed.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.duels import duel
from benchmarks.measuring import report

COMMIT = "b28cfb5"
GAMES = 100_000
LEAST = 0.51
PLUGIN = """
import pegboard
from former_strategies.cribbage.champion.player import Champion

@pegboard.strategy("cribbage", name="former")
class Former(Champion):
    pass
"""


def check_out(folder: Path) -> Path:
    """Put the former player in `folder`, under other names, and return its plugin."""
    line = ["git", "archive", f"{COMMIT}:strategies/pegboard_strategies", "cribbage"]
    archive = subprocess.run(
        line, cwd=Path(__file__).parents[1], check=True, stdout=subprocess.PIPE
    )
    package = folder / "former_strategies"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(package, filter="data")
    for source in package.rglob("*.py"):
        source.write_text(source.read_text().replace("pegboard_strategies", package.name))
    for empty in (package, package / "cribbage"):
        (empty / "__init__.py").write_text("")
    (folder / "former.py").write_text(PLUGIN)
    return folder / "former.py"


def main(folder: Path, games: int = GAMES) -> None:
    """Play the match."""
    plugin = check_out(folder)
    results = duel("champion", "former", games, plugins=[plugin], workers=1, out=folder / "match")
    row = results.pairs.set_index("player").loc["champion"]
    figure = f"{row.win_rate:.2%} ({row.low:.2%} to {row.high:.2%}) of {games:,} games"
    report(f"Win rate against {COMMIT}", figure, f"{LEAST:.0%}", row.win_rate >= LEAST)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
