"""The Processing provider: parameters in, call the core, layers out."""
