"""The road from straight above: strips along each drive, the mosaic, and the defects' shapes."""
