import random
import re
from pathlib import Path
from statistics import fmean

import pytest

from game.bots.move_request import LEVELS
from game.bots.ratings import ARENA_RESULTS, LEVEL_RATINGS, PracticeRating, measure_opposition
from game.rules import GAMES

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize("game", ARENA_RESULTS)
def test_the_anchors_agree_with_the_manual(game):
    strength = (DOCS / "computer.md").read_text("utf-8")
    for pair, result in zip(("normal easy", "hard normal"), ARENA_RESULTS[game], strict=True):
        low, high = re.search(rf"`{game} {pair} .* (\d+)–(\d+) \|", strength).groups()
        assert int(low) <= 100 * result.share <= int(high)
    row = " | ".join(map(str, [GAMES[game].title, *LEVEL_RATINGS[game].values()]))
    assert row in (DOCS / "points.md").read_text("utf-8")


@pytest.mark.parametrize("game", ARENA_RESULTS)
def test_someone_who_wins_as_often_as_hard_does_settles_at_its_rating(game):
    rng, result = random.Random(game), ARENA_RESULTS[game][1]
    opposition = measure_opposition(game, ["normal"] * result.opponents)
    share = (result.share * result.matches + 0.5) / (result.matches + 1)
    rating, values = PracticeRating.start(game), []
    for _ in range(6000):
        rating = rating.after_match(opposition, rng.random() < share)
        values.append(rating.value)
    assert fmean(values[2000:]) == pytest.approx(LEVEL_RATINGS[game]["hard"], abs=50)


def test_a_stronger_partner_makes_a_win_worth_less():
    start = PracticeRating.start("doudizhu")
    sides = [measure_opposition("doudizhu", ["normal"], [partner]) for partner in LEVELS]
    easy, normal, hard = (start.after_match(side, 1).value for side in sides)
    assert easy > normal > hard > start.value
