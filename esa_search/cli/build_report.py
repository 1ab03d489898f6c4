"""Prints what a build or an update did."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

import click

from esa_search.cli.output import advise, format_size, print_facts, print_json, print_table, printable
from esa_search.cli.wording import with_options

if TYPE_CHECKING:
    from esa_indexer.building.report import BuildReport, UpdateReport

_FILES_SHOWN = 50
_LANGUAGE_ORIGINS = {"detected": " (detected)", "default": " (the default: the text does not plainly show one)"}


def print_report(report: "BuildReport", as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
    else:
        _print_totals(report)
        _print_sources(report)
        print_skipped_files(report.skipped_files)
    advise(report.advice)


def print_update(report: "UpdateReport", noun: str, as_json: bool) -> None:
    advise(report.advice)
    if as_json:
        print_json(asdict(report))
        return
    counts = {"Added": report.added, "Replaced": report.replaced, "Removed": report.removed}
    facts = [(label, f"{count:,}") for label, count in counts.items() if count] or [("Changed", "nothing")]
    facts += [("Skipped", f"{count:,} ({reason})") for reason, count in report.skipped.items()]
    print_facts([*facts, ("Now", f"{report.total:,} {noun}{'s' * (report.total != 1)} in {report.index}")])
    print_skipped_files(report.skipped_files)


def print_skipped_files(causes: Mapping[str, str]) -> None:
    if causes:
        click.secho("\nPassed over", bold=True)
    for file, cause in islice(causes.items(), _FILES_SHOWN):
        click.echo(printable(f"  {file} {with_options(cause)}"))
    if len(causes) > _FILES_SHOWN:
        click.echo(f"  ... and {len(causes) - _FILES_SHOWN:,} more, which --json lists")


def _print_totals(report: "BuildReport") -> None:
    facts = [
        ("Index", report.index),
        ("Language", report.language + _LANGUAGE_ORIGINS.get(report.language_origin, "")),
        ("Read", f"{report.read:,}"),
        ("Kept", f"{report.kept:,} concept{'s' * (report.kept != 1)}"),
        ("Dropped", f"{sum(report.dropped.values()):,}"),
        *(("", f"{count:>9,}  {reason}") for reason, count in report.dropped.items()),
    ]
    if report.malformed:
        facts.append(("Malformed", f"{report.malformed:,} pages, whose prose was saved"))
    if report.resumed_shards:
        facts.append(("Resumed", f"{report.resumed_shards:,} shards of an interrupted build"))
    rare = f" ({report.rare_terms:,} rare ones dropped)" if report.rare_terms else ""
    facts += [
        ("Terms", f"{report.terms:,}{rare}"),
        ("Size", format_size(report.size)),
        ("Time", f"{report.seconds:.1f} s"),
    ]
    print_facts(facts)


def _print_sources(report: "BuildReport") -> None:
    if len(report.sources) > 1:
        click.echo()
        rows = [
            (one.name, one.select, f"{one.read:,}", f"{one.kept:,}", f"{one.read - one.kept:,}")
            for one in report.sources
        ]
        print_table(("Source", "Selection", "Read", "Kept", "Dropped"), rows, right=("Read", "Kept", "Dropped"))
