"""What the audit can change: an arm is a method under a protocol, a mechanism of gaps and a number of copies."""

from typing import NamedTuple

from mie_replica.studies.mie2020.grid import COMPLETE
from mie_replica.studies.mie2020.rules import RULES
from mie_replica.studies.study import PUBLISHED, SOUND

NO_GAPS, AUTHORS, MCAR, MAR, MNAR = "none", "authors", "MCAR", "MAR", "MNAR"
LEAKY, INTENDED, CLASS_HIDDEN = "sound_with_test_labels", "intended_targets", "class_hidden"
# In a method's name, MI stands for each of the multiple imputers in turn.
MI, MULTIPLE_IMPUTERS = "MI", ("MICE", "EMB")
BAGGING, RFIMPUTE = "SI_Bag", "rfImpute"
USUAL_COPIES, MOST_COPIES = 5, 20
PROTOCOLS = {
    PUBLISHED: RULES[PUBLISHED],
    INTENDED: RULES[PUBLISHED]._replace(intended_targets=True),
    CLASS_HIDDEN: RULES[PUBLISHED]._replace(imputers_see_class=False),
    SOUND: RULES[SOUND],
    LEAKY: RULES[SOUND]._replace(stack=RULES[PUBLISHED].stack),
}


class Arm(NamedTuple):
    method: str
    protocol: str
    mechanism: str
    m: int
    """How many versions of the training rows the method learns from."""
    learner: str = ""
    """Set where one learner is the yardstick for all."""

    @property
    def imputer(self) -> str:
        return self.method.partition("_")[0]

    def by(self, imputer: str) -> "Arm":
        return self._replace(method=imputer + self.method.removeprefix(MI)) if self.imputer == MI else self

    def __str__(self) -> str:
        return f"{self.method}[{', '.join(filter(None, (self.protocol, self.mechanism, f'm={self.m}', self.learner)))}]"


def arm(method: str, protocol: str = PUBLISHED, mechanism: str = "", m: int = 0, learner: str = "") -> Arm:
    """With the gaps that go with its protocol and the paper's number of copies, unless others are given."""
    usual_gaps = NO_GAPS if method.startswith(COMPLETE) else AUTHORS if PROTOCOLS[protocol].authors_gaps else MCAR
    usual_m = USUAL_COPIES if method.startswith(f"{MI}_") or method == BAGGING else 1
    return Arm(method, protocol, mechanism or usual_gaps, m or usual_m, learner)
