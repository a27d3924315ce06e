"""Every accuracy figure in the docs, one module per page section."""
