import itertools
import math
from collections import Counter

import pytest

from pegboard.results.blocks import lineup_of
from pegboard.tournament.lineups import gauntlet, how_many, round_robin


def names(count, prefix="p"):
    return [f"{prefix}{number}" for number in range(count)]


def test_few_players_sit_in_every_combination_and_order():
    found = round_robin(names(6), 4, 0)
    assert found == sorted({lineup_of(one) for one in itertools.permutations(names(6), 4)})
    assert round_robin(names(50), 2, 0) == sorted(itertools.combinations(sorted(names(50)), 2))
    assert round_robin(names(3), 4, 0) == []


@pytest.mark.parametrize(
    ("count", "seats"), [(13, 3), (9, 4), (30, 4), (7, 5), (7, 7), (8, 8), (24, 8)]
)
def test_a_sample_has_every_player_pair_and_order_of_neighbours_about_equally(count, seats):
    found = round_robin(names(count), seats, 1)
    assert len(set(found)) == len(found) == how_many(seats, count)
    assert all(one == lineup_of(one) and len(set(one)) == seats for one in found)
    assert len(set(Counter(itertools.chain(*found)).values())) == 1
    pairs = Counter(pair for one in found for pair in itertools.permutations(one, 2))
    neighbours = Counter((one[at - 1], one[at]) for one in found for at in range(seats))
    for counts in (pairs, neighbours):
        mean = counts.total() / math.perm(count, 2)
        assert len(counts) == math.perm(count, 2)
        assert all(abs(one - mean) <= max(1, mean / 10) for one in counts.values())


def test_a_sample_depends_on_the_seed_and_the_names_alone():
    assert round_robin(names(12), 4, 1) == round_robin(names(12)[::-1], 4, 1)
    assert round_robin(names(12), 4, 1) != round_robin(names(12), 4, 2)


@pytest.mark.parametrize("seats", range(2, 9))
def test_a_gauntlet_gives_every_player_the_same_company(seats):
    for count in range(1, 10):
        found = gauntlet(["a", "b"], names(count, "r"), seats, 0)
        companies = [{one[1:] for one in found if one[0] == player} for player in "ab"]
        assert companies[0] == companies[1]
        assert len(found) == how_many(seats, 2, count)
        for place in zip(*companies[0], strict=True):
            assert len(Counter(place)) == count
            assert len(set(Counter(place).values())) == 1
