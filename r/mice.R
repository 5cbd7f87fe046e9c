# The plain call of mice, which the tuned sampler must equal, and the notes that both give.

mice_stock <- function(frame, method, iterations) {
  fit <- withCallingHandlers(
    mice::mice(frame, m = 1, method = method, maxit = iterations, printFlag = FALSE),
    warning = function(w) if (startsWith(conditionMessage(w), "Number of logged")) invokeRestart("muffleWarning")
  )
  report_events(event_kinds(fit$loggedEvents))
  mice::complete(fit)
}

MICE_EVENTS <- c(
  constant = "columns skipped as constant",
  collinear = "columns skipped as collinear",
  few_rows = "columns with too few observed rows for their predictors",
  dropped = "fits with some predictors dropped",
  no_predictor = "fits with no predictor left",
  ridge = "fits with a ridge penalty"
)

# Which of MICE_EVENTS each row of mice's log is.
event_kinds <- function(log) {
  openings <- c(few_rows = "df set to 1", no_predictor = "All predictors", ridge = "mice detected")
  kinds <- ifelse(log$meth %in% c("constant", "collinear"), log$meth, "dropped")
  for (kind in names(openings)) kinds[startsWith(as.character(log$out), openings[kind])] <- kind
  kinds
}

report_events <- function(kinds) {
  for (kind in intersect(names(MICE_EVENTS), kinds)) warning(MICE_EVENTS[kind], ": ", sum(kinds == kind), call. = FALSE)
}
