"""The strip review: screens in order, what is drawn on them, and learning from the decisions."""
