"""One algorithm per file. Each imports the heavy parts of the core only when it runs."""
