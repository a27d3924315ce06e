"""Reading video by each frame's own timestamp."""
