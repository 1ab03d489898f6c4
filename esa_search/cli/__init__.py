"""The `esa` command. Each subcommand parses, calls the library and prints."""

from esa_search.cli.app import main

__all__ = ["main"]
