"""The names and sizes of the paper's experiment, in the paper's order."""

from mie_replica.methods.learners import BASE_LEARNERS

LEARNERS = BASE_LEARNERS
METHODS = ("MD", "SI", "RFI", "MICE_Hom", "EMB_Hom", "MICE_SE", "EMB_SE")
STACKED = ("MICE_SE", "EMB_SE")
CONTROL = "SI"
COMPLETE = "complete"
REPEATS = 5

FEATURE_SHARES = (0.1, 0.2, 0.5)
RECORD_RATES = (0.05, 0.15, 0.3, 0.5)
# Table 3: scenario -> (share of the features that lose values, share of the records that each of them loses).
SCENARIOS = dict(enumerate(((share, rate) for share in FEATURE_SHARES for rate in RECORD_RATES), start=1))
