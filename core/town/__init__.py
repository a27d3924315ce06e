"""What a town keeps: its roads, its drives, and what its engineers decided, in one record."""
