"""Development tools. None of this is in the plugin zip."""
