"""Rewrites the library's keywords in a message as the command line's options."""

import re
from collections.abc import Iterator

import click

_KEYWORD = re.compile(r"`([a-z_]+)(?:=([^`]+))?`")
_PYTHON_PUNCTUATION = re.compile(r'["() ]')
_RENAMED = {"column": "text_column", "esa": "index"}


def with_options(message: str) -> str:
    """`min_df=1` becomes --min-df 1, and `header=False` --no-header. A name that is no option stays as it is."""
    context = click.get_current_context(silent=True)
    if context is None or not _KEYWORD.search(message):
        return message
    options = set(_option_names(context.find_root().command, context))

    def as_option(keyword: re.Match[str]) -> str:
        name, value = _RENAMED.get(keyword[1], keyword[1]).replace("_", "-"), keyword[2]
        option = f"--no-{name}" if value == "False" else f"--{name}"
        if option not in options:
            return keyword[0]
        return option if value in (None, "True", "False") else f"{option} {_PYTHON_PUNCTUATION.sub('', value)}"

    return _KEYWORD.sub(as_option, message)


def _option_names(command: click.Command, context: click.Context) -> Iterator[str]:
    for parameter in command.params:
        yield from (*parameter.opts, *parameter.secondary_opts)
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from _option_names(command.get_command(context, name) or click.Command(name), context)
