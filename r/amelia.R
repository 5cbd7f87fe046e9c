# The input checks are off: they refuse tables that a ridge makes tractable, and themselves fail on a factor that is
# constant among the complete rows.
amelia_stock <- function(frame, ridge, longest_chain, amelia = Amelia::amelia) {
  nominal <- names(Filter(is.factor, frame))
  result <- amelia(
    frame, m = 1, p2s = 0, noms = if (length(nominal)) nominal, empri = if (ridge > 0) ridge,
    incheck = FALSE, emburn = c(0, longest_chain)
  )
  # Amelia reports a failure as a code, not as an error, and a chain that was cut off as a success.
  if (result$code != 1) stop("Amelia code ", result$code, ": ", result$message)
  history <- result$iterHist[[1]]
  if (is.matrix(history)) {
    warning("EM iterations: ", nrow(history))
    if (history[nrow(history), 1] > 0) warning("EM did not converge")
  }
  result$imputations[[1]]
}

# The same call, but Amelia's EM chain sets out from one step before its end. `early_steps` gets it there, from Amelia's
# own bootstrap sample and starting values; it returns the parameters and the number of steps that it took.
amelia_tuned <- function(frame, ridge, longest_chain, early_steps) {
  last_step <- function(x, thetaold, emburn, tolerance, ...) {
    early <- early_steps(x, Amelia:::startval(x), tolerance)
    steps <- early[[2]]
    chain <- Amelia:::emarch(x, thetaold = early[[1]], emburn = emburn - c(0, steps), tolerance = tolerance, ...)
    if (steps > 0) chain$iter.hist <- rbind(matrix(NA, steps, 3), chain$iter.hist)
    chain
  }
  amelia_stock(frame, ridge, longest_chain, with_parts(Amelia:::amelia.default, emarch = last_step))
}
