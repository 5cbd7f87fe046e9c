# The donors that mice's regression draw leads to, from the cross-products that the screen has at hand.
#
# One Cholesky factor takes the place of mice's QR decomposition, inverse and second factor. It rounds differently, so
# the donors stand only if rounding could have changed none of them. Any other draw is left to mice's own arithmetic.

# With fewer predictors, mice's own regression is as cheap.
LEAST_PREDICTORS <- 40
# Well short of where mice drops a column or adds a ridge penalty.
LARGEST_CONDITION <- 1e12

# The donors' places in `y`. Or NULL, and then no random number has been used.
donors_from_products <- function(y, x, x_gaps, products) {
  if (ncol(x) < LEAST_PREDICTORS || nrow(x) <= ncol(x)) {
    return(NULL)
  }
  # In reverse order, the factor's inverse is the one by which mice turns normal draws into coefficients.
  reverse <- rev(seq_len(ncol(x)))
  norms <- sqrt(diagonal(products))[reverse]
  root <- cholesky(products[reverse, reverse] / tcrossprod(norms))
  if (is.null(root) || !isTRUE(condition_number(root * rep(norms, each = ncol(x))) < LARGEST_CONDITION)) {
    return(NULL)
  }
  coefficients <- function(effects) (backsolve(root, effects) / norms)[reverse]
  effects <- backsolve(root, crossprod(x, y)[reverse] / norms, transpose = TRUE)
  fitted <- x %*% coefficients(effects)

  random_state <- .Random.seed
  sigma <- sqrt(sum((y - fitted)^2) / rchisq(1, nrow(x) - ncol(x)))
  predicted <- x_gaps %*% coefficients(effects + sigma * rnorm(ncol(x))[reverse])
  donors <- mice::matchindex(fitted, predicted)
  # On the study's datasets, the two ways of computing a prediction differ by about 1% of this at most.
  rounding <- .Machine$double.eps * (condition_number(root) + nrow(x)) * max(abs(y), abs(predicted))
  if (isTRUE(without_rival(fitted, predicted, donors, rounding))) {
    return(donors)
  }
  assign(".Random.seed", random_state, globalenv())
  NULL
}

# An estimate, for the matrix that has this Cholesky factor.
condition_number <- function(root) rcond(root, triangular = TRUE)^-2

# mice takes the nearest row, or the second nearest and so on. A rival is as near as the donor, but for `rounding`.
without_rival <- function(fitted, predicted, donors, rounding) {
  sorted <- sort.int(fitted, method = "quick")
  rows_near <- function(value) findInterval(value + rounding, sorted) - findInterval(value - rounding, sorted)
  all(rows_near(fitted[donors]) == 1, rows_near(2 * predicted - fitted[donors]) == 0)
}
