"""What a reviewer would do without this package: write a CSV file, and run Rscript on it."""

import numpy as np

from mie_replica import toolchain


def imputed_by_rscript(call, table, seed, folder):
    """The values of `call`, an R expression of the data frame `x`. Hexadecimal floats lose no digit on the way."""
    path = folder / "table.csv"
    path.write_text("".join(",".join(cell.hex() for cell in row).replace("nan", "NA") + "\n" for row in table.values))
    nominal = ", ".join(str(column.nominal).upper() for column in table.columns)
    printed = toolchain.rscript(
        f"x <- read.csv(commandArgs(TRUE), header = FALSE); nominal <- c({nominal}); "
        f"x[nominal] <- lapply(x[nominal], factor); set.seed({seed}); x <- {call}; "
        "x[nominal] <- lapply(x[nominal], function(f) as.numeric(as.character(f))); cat(sprintf('%a', unlist(x)))",
        str(path),
    )
    return np.reshape([float.fromhex(cell) for cell in printed.split()], table.values.shape, order="F")
