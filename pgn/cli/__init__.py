"""The `pgn` command. Each command imports what it needs, so that `pgn --help` is instant."""

import sys

import typer

from pgn.cli import (
    analyzing,
    benchmarking,
    checking,
    evaluating,
    points,
    serving,
    summarizing,
    targets,
    training,
)
from pgn.errors import InputError
from pgn.runtime.environment import mend_environment
from pgn.viz.terminal import note

app = typer.Typer(
    help="Summarize an article with a pointer-generator network, and see what was copied.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    summarizing.summarize,
    summarizing.explain,
    checking.check,
    summarizing.batch,
    points.points,
    serving.models,
    serving.serve,
    targets.targets,
    training.train,
    evaluating.evaluate,
    analyzing.analyze,
    benchmarking.bench,
):
    app.command()(command)


def main() -> None:
    mend_environment()
    try:
        # Not standalone, so that a bad flag is one line too, without the usage above it.
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="pgn", standalone_mode=False) or 0)
    except InputError as error:
        note(str(error))
    except typer.TyperException as error:
        note(error.format_message())
    except OSError as error:
        note(f"Cannot use {error.filename or 'a file'}: {error.strerror or error}.")
    sys.exit(2)
