"""From frames to defects and coverage, in metres on the road."""
