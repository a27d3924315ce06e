"""Simulated drives, with defects at known places."""
