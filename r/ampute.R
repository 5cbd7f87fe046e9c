# One pattern, in which only the first column can lose a value. mice's default weights follow from the mechanism.
ampute_first_column <- function(frame, rate, mechanism) {
  mice::ampute(frame, prop = rate, patterns = c(0, rep(1, length(frame) - 1)), mech = mechanism)$amp
}
