import numpy as np
from methods.plain_r import imputed_by_rscript
from methods.tables import masked

from mie_replica.methods.attempt import Attempt
from mie_replica.methods.imputers import RfImpute
from mie_replica.methods.missingness import mcar_mask
from mie_replica.studies.mie2020.datasets import DATASETS


def test_equals_a_plain_rscript_call(tmp_path):
    complete = DATASETS["statlog"].load().rows(np.arange(150))
    table = masked(complete, mcar_mask(complete, 0.4, 0.2, seed=1))
    call = "{capture.output(x <- randomForest::rfImpute(V21 ~ ., x, iter = 3, ntree = 20)); x[c(2:21, 1)]}"
    expected = imputed_by_rscript(call, table, 7, tmp_path)
    np.testing.assert_array_equal(RfImpute(20, 3)(table, 7, Attempt()).values, expected)
    assert not np.array_equal(RfImpute(20, 3)(table, 8, Attempt()).values, expected)
