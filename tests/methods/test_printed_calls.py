"""The R calls that the reports print give our imputations."""

import numpy as np
from methods.plain_r import imputed_by_rscript

from mie_replica.engine.in_memory import materialise
from mie_replica.experiment.methods import METHODS
from mie_replica.experiment.planner import prepare
from mie_replica.experiment.values import PUBLISHED, Trial
from mie_replica.studies.calls import r_call
from mie_replica.studies.mie2020.datasets import DATASETS
from mie_replica.studies.mie2020.protocol import PROTOCOLS, SCENARIOS


def test_a_printed_call_gives_our_imputation(tmp_path):
    _, [training] = prepare(Trial(DATASETS["tic_tac_toe"].dataset(), PROTOCOLS[PUBLISHED], SCENARIOS[6], 1))
    copies = [training.imputed(METHODS[name])[0] for name in ("RFI", "MICE_Hom", "EMB_Hom")]
    train, *ours = materialise([training.train, *copies])
    for copy, imputed in zip(copies, ours, strict=True):
        call = f"{{ridge <- 0; {r_call(copy.imputation.imputer)}}}"
        assert np.array_equal(imputed_by_rscript(call, train, copy.imputation.seed, tmp_path), imputed.values)
