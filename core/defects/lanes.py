"""Whether two passes that went the same way were in different lanes.

A lane is about as wide as the error of a GPS, so the defects that they saw have to help. Evidence
is in log odds for different lanes.
"""

import numpy as np
from scipy.special import gammaln

from ..records import LANE_WIDTH_M

# Most streets have one lane each way.
_BEFORE_LOOKING = -1.5
# A GPS can be steadily wrong, so it alone is never conclusive.
_MOST_FROM_GPS = 2.5
# A drive shows only part of its GPS error as wandering; the rest is steady while it lasts.
_ERROR_PER_WANDER, _LEAST_ERROR_M = 1.5, 0.8
# The share of one pass's findings that a poor detector finds again in the same lane.
_FOUND_AGAIN = 0.3
# In another lane, a finding seems found again if something alike lies within about this far.
_CHANCE_REACH_M, _LEAST_CHANCE, _MOST_CHANCE = 3.0, 0.04, 0.2


def by_position(apart_m: np.ndarray, wander_m: np.ndarray) -> np.ndarray:
    """From how far apart the paths lie, and how much the two wander together."""
    error_m = np.maximum(_ERROR_PER_WANDER * wander_m, _LEAST_ERROR_M)
    apart_m = np.abs(apart_m)
    odds = (apart_m**2 - (apart_m - LANE_WIDTH_M) ** 2) / (2 * error_m**2)
    return _BEFORE_LOOKING + np.clip(odds, -_MOST_FROM_GPS, _MOST_FROM_GPS)


def by_findings(
    ours: np.ndarray, theirs: np.ndarray, shared: np.ndarray, length_m: np.ndarray
) -> np.ndarray:
    """From how many defects each saw on a length that both drove, and how many both saw."""
    total = ours + theirs
    chance = np.minimum(_LEAST_CHANCE + _CHANCE_REACH_M * total / 2 / length_m, _MOST_CHANCE)
    unshared = np.maximum(total / 2 - shared, 0)
    agreement = shared * np.log(chance / _FOUND_AGAIN)
    agreement += unshared * np.log((1 - chance) / (1 - _FOUND_AGAIN))
    # In one lane the findings split like tosses of a coin; in two, any split is as likely.
    like_a_coin = gammaln(total + 1) - gammaln(ours + 1) - gammaln(theirs + 1) - total * np.log(2)
    return agreement + np.maximum(-np.log(total + 1) - like_a_coin, 0)
