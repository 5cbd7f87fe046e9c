mice_stock <- function(frame, method, iterations) {
  mice::complete(mice::mice(frame, m = 1, method = method, maxit = iterations, printFlag = FALSE))
}
