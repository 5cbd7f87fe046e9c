"""The `mie` command. Commands import what they need when they run, so that `--help` is instant."""

import os
import signal
import sys
from typing import NoReturn

import click

from mie_replica.cli import data, own, results, study, toolchain
from mie_replica.cli.printing import printable
from mie_replica.errors import InputError, MethodError

FAILED, WRONG_INPUT, INTERRUPTED = 1, 2, 130


@click.group(
    commands=[
        *(study.replicate, study.audit, study.plan, study.merge, results.report, results.verify),
        *(own.evaluate, own.impute, own.fit, own.predict),
        *(data.datasets, data.export, toolchain.setup, toolchain.doctor),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
@click.version_option(package_name="mie-replica")
def mie() -> None:
    """A replication of the paper "Multiple Imputation Ensembles" (2020), on R and Weka as the authors used them.

    The method fills a dataset's missing values several times, trains classifiers on each completed copy, and
    combines their predictions.

    To check the paper, start with `mie replicate`. To try the method on your own dataset, start with `mie evaluate`.
    `mie COMMAND --help` explains each command, and docs/glossary.md the terms.
    """


def stop(message: str, status: int) -> NoReturn:
    click.echo(f"mie: {printable(' '.join(message.split()))}", err=True)
    sys.exit(status)


def resumption() -> str:
    resumes = sys.argv[1:2] in (["replicate"], ["audit"], ["evaluate"], ["setup"])
    return "Finished work is kept, and the same command resumes." if resumes else ""


def hang_up(number: int, _: object) -> NoReturn:
    signal.signal(number, signal.SIG_IGN)  # The terminal and the shell each send one, and cleaning up must finish.
    raise KeyboardInterrupt


def end_on_signals_as_on_ctrl_c() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Windows has no SIGHUP, and under `nohup` it has to stay ignored.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, hang_up)


def main() -> None:
    # The cores belong to the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Users' names and classes keep their spelling in any locale.
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    end_on_signals_as_on_ctrl_c()
    try:
        sys.exit(mie(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(WRONG_INPUT)
    except click.ClickException as error:
        stop(f"{error.format_message()} See `mie --help`.", WRONG_INPUT)
    except InputError as error:
        stop(str(error), WRONG_INPUT)
    except MethodError as error:
        stop(f"{error}. Run `mie doctor` to check R, Java and Weka.", FAILED)
    except OSError as error:
        cause = f"{error.strerror}: {error.filename}" if error.filename else str(error)
        stop(f"{cause}. Fix that or choose another folder, then run this again. {resumption()}", WRONG_INPUT)
    except click.Abort:
        stop(f"Interrupted. {resumption()}", INTERRUPTED)
