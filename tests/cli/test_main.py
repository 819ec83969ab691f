import subprocess
import sys

import pytest

from tests.helpers import CAREFUL, command, installed

HELP_IMPORTS = """
import sys
from pegboard.cli.main import main
main(["--help"], standalone_mode=False)
print(sorted({"numba", "pandas", "pyarrow", "scipy", "matplotlib", "pydantic"} & set(sys.modules)))
"""


def test_help_lists_the_plugins_commands_and_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-c", HELP_IMPORTS], capture_output=True, text=True)
    assert "\n  cribbage " in done.stdout
    assert done.stdout.endswith("[]\n")


def test_a_shipped_config_runs_by_name_from_any_folder(cli, here):
    done = cli("run", "pig-holders", "--games", "1e2", "--workers", 0)
    assert done.exit_code == 0
    assert "hold_at(n=35)" in done.stdout
    assert "100%" in done.stderr
    assert (here / "results" / "pig-holders" / "standings.parquet").exists()
    replay = cli("replay", "results/pig-holders", "hold_at(n=20)", "hold_at(n=25)", 7)
    assert " wins, " in replay.stdout.splitlines()[-1]


def test_list_shows_strategies_with_their_parameters_and_the_configs(cli, write):
    listed = cli("list", "--plugin", write("mine.py", CAREFUL)).stdout
    for expected in ("Careful(limit=18)", "greedy", "pig-holders"):
        assert expected in listed
    assert "greedy" not in cli("list", "Pig").stdout


@pytest.mark.parametrize("game", ["pig", "cribbage"])
def test_a_new_file_plays_at_once_as_the_command_advises(cli, game):
    advice = cli("new", "mine", "--game", game).stdout.split("pegboard ")[-1].split()
    played = cli(*advice, "--games", 20, "--workers", 0)
    assert played.exit_code == 0
    assert "mine" in played.stdout
    assert "already exists" in cli("new", "mine", "--game", game).stderr


@pytest.mark.parametrize("name", ["../up", "2fast", "class", "random", "json", "a b"])
def test_a_new_strategy_needs_a_usable_name(cli, here, name):
    assert cli("new", name, "--game", "pig").exit_code == 2
    assert list(here.iterdir()) == []


@pytest.mark.slow
def test_a_new_package_is_found_once_installed_and_passes_its_test(cli, here):
    cli("new", "my-bot", "--game", "pig", "--package")
    environment = installed(here / "site", here / "my_bot", here / "my_bot" / "src")
    assert "my_bot(" in command("list", "pig", env=environment).stdout
    line = [sys.executable, "-m", "pytest", "-q"]
    tested = subprocess.run(line, cwd="my_bot", env=environment, capture_output=True, text=True)
    assert "1 passed" in tested.stdout
