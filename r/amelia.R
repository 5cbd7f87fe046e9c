# The input checks are off: they refuse tables that a ridge makes tractable, and themselves fail on a factor that is
# constant among the complete rows.
amelia_stock <- function(frame, ridge, longest_chain) {
  nominal <- names(Filter(is.factor, frame))
  result <- Amelia::amelia(
    frame, m = 1, p2s = 0, noms = if (length(nominal)) nominal, empri = if (ridge > 0) ridge,
    incheck = FALSE, emburn = c(0, longest_chain)
  )
  # Amelia reports a failure as a code, not as an error, and a chain that was cut off as a success.
  if (result$code != 1) stop("Amelia code ", result$code, ": ", result$message)
  history <- result$iterHist[[1]]
  if (is.matrix(history) && history[nrow(history), 1] > 0) warning("EM did not converge")
  result$imputations[[1]]
}
