# Which predictors mice's screen, remove.lindep(), keeps. It drops those that hardly vary or nearly equal the outcome,
# and then one more for each eigenvalue of their correlation matrix that is close to zero.
#
# Here the same decisions come from cross-products, which are much cheaper but round differently. So a decision stands
# only if it clears its threshold by more than rounding could move it. Any other is left to mice's own arithmetic.

LEAST_VARIANCE <- 1e-4
MOST_CORRELATION <- 0.99
LEAST_EIGENVALUE_RATIO <- 1e-4
LARGEST_CHEAP_DECOMPOSITION <- 150

# `x` starts with the intercept, which always stays. Returns what to keep, and which event mice would log.
screen_predictors <- function(x, y, products) {
  n <- length(y)
  keep <- c(TRUE, logical(ncol(x) - 1))
  y_variance <- var(y)
  if (y_variance < LEAST_VARIANCE) {
    return(list(keep = keep))
  }
  covariance <- (products - tcrossprod(products[, 1]) / n) / (n - 1)
  variance <- diagonal(covariance)
  rounding <- 4 * (n + ncol(x)) * .Machine$double.eps * diagonal(products) / (n - 1)
  varying <- which(variance > LEAST_VARIANCE)
  spread <- sqrt(variance[varying])
  noise <- sum(rounding[varying] / variance[varying])
  centred <- y - sum(y) / n
  with_y <- crossprod(x, centred - sum(centred) / n)[varying] / ((n - 1) * spread * sqrt(y_variance))
  clear <- all(is.finite(y_variance), abs(variance - LEAST_VARIANCE) > rounding, abs(with_y - MOST_CORRELATION) > noise)
  if (!isTRUE(clear)) {
    colnames(x) <- seq_len(ncol(x))
    return(list(keep = c(TRUE, mice:::remove.lindep(x[, -1, drop = FALSE], y, rep(TRUE, n)))))
  }

  candidates <- varying[with_y < MOST_CORRELATION]
  if (length(candidates) < 2) {
    keep[candidates] <- TRUE
    return(list(keep = keep, event = if (!length(candidates)) "no_predictor"))
  }
  correlation <- covariance[candidates, candidates] / tcrossprod(spread[with_y < MOST_CORRELATION])
  keep[candidates[independent_columns(correlation, noise, n, exact = cor(x[, candidates]))]] <- TRUE
  list(keep = keep, event = if (!all(keep)) "dropped")
}

# `exact` is the correlation matrix as mice computes it. Being a lazy argument, it costs nothing until it is needed.
independent_columns <- function(correlation, noise, rows, exact) {
  kept <- seq_len(ncol(correlation))
  # With too few rows several eigenvalues are zero. Rounding alone then picks their vectors, so nothing can be proved.
  provable <- length(kept) <= rows
  if (provable && far_from_singular(correlation, noise)) {
    return(kept)
  }
  weak <- if (provable) only_weak_direction(correlation, noise)
  if (provable && is.null(weak)) weak <- weak_directions(correlation, noise)
  if (!provable || !weak$clear) weak <- weak_directions(exact, 0)
  # mice 3.16 decomposes the same full matrix after every drop, so one decomposition serves for all. It reads each
  # entry's number as a place among the columns still kept, and drops nothing if that exceeds the vector's own number.
  for (place in weak$heaviest[weak$heaviest <= weak$numbers]) kept <- kept[-place]
  kept
}

# No eigenvalue exceeds the Frobenius norm, and a Cholesky factor exists only if all of them exceed the shift.
far_from_singular <- function(correlation, noise) {
  shift <- LEAST_EIGENVALUE_RATIO * sqrt(sum(correlation * correlation)) + 2 * noise
  !is.null(cholesky(correlation - diag(shift, nrow(correlation))))
}

# The eigenvectors with too small an eigenvalue, last first: their `numbers`, the `heaviest` entry of each, and whether
# all that is `clear` of an error of norm `noise`, which turns a vector by about noise / (distance to the next value).
weak_directions <- function(correlation, noise) {
  spectrum <- eigen(correlation, symmetric = TRUE)
  values <- spectrum$values
  numbers <- rev(which(values / values[1] < LEAST_EIGENVALUE_RATIO))
  clear <- all(abs(values - LEAST_EIGENVALUE_RATIO * values[1]) > 2 * noise)
  spacing <- c(Inf, values) - c(values, -Inf)
  heaviest <- numbers
  for (i in seq_along(numbers)) {
    weights <- abs(spectrum$vectors[, numbers[i]])
    heaviest[i] <- which.max(weights)
    lead <- weights[heaviest[i]] - max(weights[-heaviest[i]])
    clear <- clear && lead * min(spacing[numbers[i] + 0:1]) > 4 * noise
  }
  list(numbers = numbers, heaviest = heaviest, clear = clear)
}

# The same answer without a full decomposition, where one exact dependence is all, as in a complete set of indicators.
# NULL elsewhere. Inverse iteration finds the vector, and lifting that one direction shows whether another is weak.
only_weak_direction <- function(correlation, noise) {
  size <- nrow(correlation)
  root <- if (size > LARGEST_CHEAP_DECOMPOSITION) cholesky(correlation + diag(1e-9 + noise, size))
  if (is.null(root)) {
    return(NULL)
  }
  vector <- sqrt(seq_len(size))
  for (step in 1:3) vector <- backsolve(root, backsolve(root, vector, transpose = TRUE))
  vector <- vector / sqrt(sum(vector^2))
  error <- noise + sqrt(sum((correlation %*% vector)^2))
  # The first eigenvalue is at least 1, so the last lies well below the limit and the others above it.
  spacing <- LEAST_EIGENVALUE_RATIO / 2
  if (error > spacing / 100 || !far_from_singular(correlation + tcrossprod(vector), noise)) {
    return(NULL)
  }
  weights <- abs(vector)
  heaviest <- which.max(weights)
  lead <- weights[heaviest] - max(weights[-heaviest])
  list(numbers = size, heaviest = heaviest, clear = lead * spacing > 4 * error)
}

# NULL where the matrix is not positive definite.
cholesky <- function(square) tryCatch(chol.default(square), error = function(error) NULL)

diagonal <- function(square) square[seq.int(1, length(square), nrow(square) + 1)]
