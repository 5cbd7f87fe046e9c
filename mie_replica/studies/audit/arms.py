"""What the audit can change: an arm is a method under a protocol, a mechanism of gaps and a number of copies."""

from dataclasses import replace
from typing import NamedTuple

from mie_replica.experiment import methods
from mie_replica.experiment.methods import COMPLETE, Method, by_name, single
from mie_replica.experiment.values import PUBLISHED, SOUND
from mie_replica.methods.combiners import STACK, VOTE
from mie_replica.methods.imputers import RfImpute
from mie_replica.studies.mie2020 import grid
from mie_replica.studies.mie2020.protocol import PROTOCOLS as PAPERS

NO_GAPS = "none"
LEAKY, INTENDED, CLASS_HIDDEN = "sound_with_test_labels", "intended_targets", "class_hidden"
BAGGING, RFIMPUTE = "SI_Bag", "rfImpute"
USUAL_COPIES, MOST_COPIES = 5, 20
PROTOCOLS = {
    PUBLISHED: PAPERS[PUBLISHED],
    INTENDED: replace(PAPERS[PUBLISHED], papers_targets=False),
    CLASS_HIDDEN: replace(PAPERS[PUBLISHED], imputers_see_class=False),
    SOUND: PAPERS[SOUND],
    LEAKY: replace(PAPERS[SOUND], stacks_see_test_labels=True),
}
METHODS = by_name(
    *(methods.METHODS[name] for name in grid.METHODS),
    replace(methods.METHODS["SI"], name="SI_SE", combiner=STACK),
    Method("MD_SE", combiner=STACK),
    replace(methods.METHODS["SI"], name=BAGGING, m=USUAL_COPIES, combiner=VOTE, bagged=True),
    single(RFIMPUTE, RfImpute(trees=300, iterations=5)),
)
ON_COMPLETE_DATA = by_name(COMPLETE, Method("complete_SE", combiner=STACK))
MULTIPLE_IMPUTERS = ("MICE", "EMB")
# MI stands for each of the multiple imputers in turn.
ON_MI = {"MI_SE": {"MICE": "MICE_SE", "EMB": "EMB_SE"}, "MI_Hom": {"MICE": "MICE_Hom", "EMB": "EMB_Hom"}}


class Arm(NamedTuple):
    method: str
    protocol: str
    mechanism: str
    m: int
    """How many versions of the training rows the method learns from."""
    learner: str = ""
    """Set where one learner is the yardstick for all."""

    def by(self, imputer: str) -> Arm:
        return self._replace(method=ON_MI[self.method][imputer]) if self.method in ON_MI else self

    def __str__(self) -> str:
        return f"{self.method}[{', '.join(filter(None, (self.protocol, self.mechanism, f'm={self.m}', self.learner)))}]"


def arm(method: str, protocol: str = PUBLISHED, mechanism: str = "", m: int = 0, learner: str = "") -> Arm:
    """With the gaps that go with its protocol and the paper's number of copies, unless others are given."""
    usual_gaps = NO_GAPS if method in ON_COMPLETE_DATA else PROTOCOLS[protocol].mechanism
    usual_m = USUAL_COPIES if method in (*ON_MI, BAGGING) else 1
    return Arm(method, protocol, str(mechanism or usual_gaps), m or usual_m, learner)
