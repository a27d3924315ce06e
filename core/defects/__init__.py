"""From what each pass observed to one defect each, and what engineers decided about it."""
