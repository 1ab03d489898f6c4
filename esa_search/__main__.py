"""`python -m esa_search` is the `esa` command."""

from esa_search.cli import main

if __name__ == "__main__":
    main(prog_name="esa")
