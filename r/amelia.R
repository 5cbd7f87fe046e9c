amelia_stock <- function(frame, ridge, longest_chain) {
  nominal <- names(Filter(is.factor, frame))
  result <- Amelia::amelia(
    frame, m = 1, p2s = 0, noms = if (length(nominal)) nominal, empri = if (ridge > 0) ridge,
    incheck = FALSE, emburn = c(0, longest_chain)
  )
  # Amelia reports a failure as a code, not as an error.
  if (result$code != 1) stop("Amelia code ", result$code, ": ", result$message)
  result$imputations[[1]]
}
