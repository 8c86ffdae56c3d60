"""The `lecturekit` command. Each subcommand's module adds its own arguments."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

COMMANDS = ("start", "refresh", "assign", "grade", "export", "site")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a subcommand and return its exit status. Bad input is one line on standard error."""
    parser = argparse.ArgumentParser(prog="lecturekit", description="Tools for the course.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"{__package__}.{name}")
        summary = (module.__doc__ or "").splitlines()[0]
        command = commands.add_parser(name, help=summary, description=summary)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return options.run(options) or 0
    except (ValueError, OSError) as error:
        print(f"lecturekit: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("lecturekit: interrupted", file=sys.stderr)
        return 130
