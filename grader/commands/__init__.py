"""The subcommands of `pacgrade`: arguments in, one call out."""
