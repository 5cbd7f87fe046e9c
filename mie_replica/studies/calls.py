"""The plain R calls and Weka options that a study's methods stand for, as a reviewer would type them."""

import shlex
from collections.abc import Iterable

from mie_replica.experiment.methods import Method
from mie_replica.methods.imputers import Amelia, Imputer, Mice, MissForest, RfImpute
from mie_replica.methods.learners import LEARNERS
from mie_replica.report.model import Definitions, Part

NOTE = (
    "x is the training rows, with their class last. Each copy is one call, after set.seed() with its seed from "
    "imputations.csv. That file's notes also say where Amelia needed a ridge, which is 0 otherwise, and any other "
    "step that a call needed. Weka's options are its defaults unless shown; --set changes any of these."
)


def r_call(imputer: Imputer | None) -> str:
    """Empty where R plays no part."""
    match imputer:
        case Mice(method=method, iterations=iterations):
            return f'mice::complete(mice::mice(x, m = 1, method = "{method}", maxit = {iterations}, printFlag = FALSE))'
        case MissForest(trees=trees, iterations=iterations, backend=backend):
            options = f'ntree = {trees}, maxiter = {iterations}, backend = "{backend}", nodesize = c(1, 5)'
            return f"missForest::missForest(x, {options})$ximp"
        case Amelia(longest_chain=steps):
            nominal = "noms = if (any(sapply(x, is.factor))) names(Filter(is.factor, x))"
            options = f"empri = if (ridge > 0) ridge, incheck = FALSE, emburn = c(0, {steps})"
            return f"Amelia::amelia(x, m = 1, p2s = 0, {nominal}, {options})$imputations[[1]]"
        case RfImpute(trees=trees, iterations=iterations):
            return f"randomForest::rfImpute(x[-ncol(x)], x[[ncol(x)]], iter = {iterations}, ntree = {trees})"
    return ""


def calls(methods: Iterable[Method], learners: Iterable[str]) -> list[Part]:
    in_r = {method.imputer_name: call for method in methods if (call := r_call(method.imputer))}
    in_weka = {name: shlex.join([LEARNERS[name].classname, *LEARNERS[name].arguments]) for name in learners}
    return [Definitions("The R calls and Weka classes", in_r | in_weka, as_code=True), NOTE]
