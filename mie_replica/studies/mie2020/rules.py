"""Where the published protocol and the sound one part ways. docs/protocol.md sets them side by side."""

from collections.abc import Callable
from typing import NamedTuple

from mie_replica.experiment.ensembles import Ensembles, Models
from mie_replica.studies.study import PUBLISHED, SOUND

Combine = Callable[[Ensembles, str], Models]


class Rules(NamedTuple):
    """The defaults are the paper's."""

    authors_gaps: bool = True
    intended_targets: bool = False
    imputers_see_class: bool = True
    mice_leaves_gaps: bool = True
    stack: Combine = Ensembles.stack_on_test_labels

    def combination(self, method: str) -> Combine:
        return self.stack if method.endswith("_SE") else Ensembles.voters


RULES = {
    PUBLISHED: Rules(),
    SOUND: Rules(
        authors_gaps=False,
        intended_targets=True,
        imputers_see_class=False,
        mice_leaves_gaps=False,
        stack=Ensembles.stack_out_of_fold,
    ),
}
