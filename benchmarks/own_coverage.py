"""How often pooled 95% intervals cover the truth under MAR: from `mie impute`'s long file, and from plain `mice()`."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from measuring import MEASUREMENTS

from mie_replica import toolchain
from mie_replica.data.reader import read_table
from mie_replica.model.computing import Workers
from mie_replica.model.imputation import impute
from mie_replica.model.long_file import write_long_file
from mie_replica.model.training import imputing

ROWS = 300
TRUTH = {"x": 0.56, "z": 0.3, "armb": 0.8, "armc": -0.5}
POOL = """
set.seed(0)
pooled <- function(copies) summary(mice::pool(with(copies, lm(y ~ x + z + arm))), conf.int = TRUE)
rows <- lapply(sort(Sys.glob("{folder}/*.csv")), function(path) {{
  long <- read.csv(path, na.strings = "", stringsAsFactors = TRUE)
  plain <- mice::mice(long[long$.imp == 0, -(1:2)], printFlag = FALSE)
  rbind(cbind(by = "mie impute", pooled(mice::as.mids(long))), cbind(by = "plain mice", pooled(plain)))
}})
write.csv(do.call(rbind, rows), row.names = FALSE)
"""


def simulated(seed: int) -> pd.DataFrame:
    """About a third of `x` and of `arm` is missing, more often where the outcome is high."""
    random = np.random.default_rng(seed)
    z, arm = random.normal(size=ROWS), random.choice(list("abc"), ROWS)
    x = 0.5 * z + random.normal(size=ROWS)
    y = np.column_stack([x, z, arm == "b", arm == "c"]) @ list(TRUTH.values()) + random.normal(size=ROWS)
    frame = pd.DataFrame({"x": x, "z": z, "arm": arm, "y": y}).round(3)
    for name in ("x", "arm"):
        frame[name] = frame[name].mask(random.random(ROWS) < 1 / (1 + np.exp(1 - y)))
    return frame


@click.command(help=__doc__)
@click.option("--datasets", default=100, show_default=True)
def main(datasets: int) -> None:
    with TemporaryDirectory() as folder:
        for seed in range(datasets):
            imputed = impute(read_table(simulated(seed)), imputing("MICE"), seed, Workers(jobs=1))
            write_long_file(imputed.reading, imputed.as_written(), Path(folder, f"{seed}.csv"))
        pooled = pd.read_csv(io.StringIO(toolchain.rscript(POOL.format(folder=folder))))
    pooled = pooled.assign(truth=pooled["term"].map(TRUTH)).dropna(subset="truth")
    pooled["coverage"] = pooled["truth"].between(pooled["2.5 %"], pooled["97.5 %"])
    results = pooled.groupby(["by", "term"])[["truth", "estimate", "coverage"]].mean().assign(datasets=datasets)
    results.round(3).to_csv(MEASUREMENTS / "own_coverage.csv")
    click.echo(results.round(3).to_string())


if __name__ == "__main__":
    main()
