"""The menu and the review dock. They call algorithms or the core, and hold no logic."""
