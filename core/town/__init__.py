"""What a town keeps: its drives, and what its engineers decided about them."""
