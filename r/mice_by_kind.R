# mice with its own method for each kind of column: pmm for numbers, logreg for two levels and polyreg for more.

mice_by_kind_stock <- function(frame, iterations, traced) {
  fit <- withCallingHandlers(
    mice::mice(frame, m = 1, maxit = iterations, printFlag = FALSE, nnet.MaxNWts = .Machine$integer.max),
    warning = function(w) if (startsWith(conditionMessage(w), "Number of logged")) invokeRestart("muffleWarning")
  )
  report_events(event_kinds(fit$loggedEvents))
  if (traced) report_chain(fit$chainMean)
  mice::complete(fit)
}

# Where only numbers are missing, mice's choice is pmm throughout, which has a faster sampler.
mice_by_kind_tuned <- function(frame, iterations, traced) {
  if (traced || anyNA(Filter(is.factor, frame))) {
    return(mice_by_kind_stock(frame, iterations, traced))
  }
  mice_tuned(frame, "pmm", iterations)
}

# The mean of a column's fills after each iteration. Only warnings travel back beside the cells.
report_chain <- function(means) {
  for (j in which(is.finite(means[, 1, 1]))) warning("chain ", j, ": ", toString(signif(means[j, , 1], 4)))
}
