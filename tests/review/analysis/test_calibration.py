import pytest

from review.analysis.calibration import load_calibration, to_chance


@pytest.mark.parametrize("phase", load_calibration()["wuhu"])
@pytest.mark.parametrize("log_odds", [-2, 0, 0.7])
def test_the_two_colours_chances_add_up_to_one(phase, log_odds):
    black, white = to_chance("wuhu", phase, log_odds, 1), to_chance("wuhu", phase, -log_odds, -1)
    assert black + white == pytest.approx(1)
