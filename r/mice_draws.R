# One column's new values, from its observed values `y`, their design rows `x`, and the design rows of its gaps.
# Both designs start with the intercept. A factor's values are its level numbers.

# Whether the draws below give what mice.impute.<method>() would.
has_tuned_draw <- function(frame, method) {
  switch(method,
    # mice.impute.pmm() never takes this value from a donor.
    pmm = !any(unlist(Filter(is.numeric, frame), use.names = FALSE) == -99999999, na.rm = TRUE),
    # mice.impute.logreg() sorts the levels as text.
    logreg = all(vapply(frame, function(column) nlevels(column) == 2 && !is.unsorted(levels(column)), NA)),
    FALSE
  )
}

# mice's regression draw and donor search, without the copies of the design that mice.impute.pmm() makes for them.
# `products` is crossprod(x).
draw_pmm <- function(y, x, x_gaps, products) {
  donors <- donors_from_products(y, x, x_gaps, products)
  if (is.null(donors)) {
    model <- mice::.norm.draw(y, TRUE, x)
    donors <- mice::matchindex(x %*% model$coef, x_gaps %*% model$beta)
  }
  y[donors]
}

# mice.impute.logreg() itself, but handed its pseudo-observations: its own augment() takes longer than the fit.
# `moments` has the mean and SD of each design column, over all rows.
draw_logreg <- function(y, x, x_gaps, moments) {
  # mice adds none for a column with a single gap.
  pseudo <- if (ncol(x) > 1 && nrow(x_gaps) > 1) pseudo_observations(moments)
  outcome <- c(y - 1, rep(NA, nrow(x_gaps)), pseudo$y)
  weights <- c(rep(1, nrow(x) + nrow(x_gaps)), pseudo$weights)
  augmented <- function(y, ry, x, wy) list(y = y, ry = ry, x = x, wy = wy, w = weights)
  logreg <- with_parts(mice::mice.impute.logreg, augment = augmented)
  1 + c(logreg(outcome, !is.na(outcome), rbind(x, x_gaps, pseudo$x)[, -1, drop = FALSE]))
}

# White, Daniel and Royston's (2010) guard against perfect separation. Each outcome is seen half an SD above and below
# each predictor's mean, the others at theirs. Together these rows weigh as much as one observation per coefficient.
pseudo_observations <- function(moments) {
  moved <- rep(2:ncol(moments), each = 4)
  rows <- length(moved)
  x <- matrix(moments["mean", ], rows, ncol(moments), byrow = TRUE)
  x[cbind(seq_len(rows), moved)] <- pmin(1, pmax(0, moments["mean", moved] + c(0.5, -0.5) * moments["sd", moved]))
  list(x = x, y = rep_len(c(0, 0, 1, 1), rows), weights = rep(ncol(moments) / rows, rows))
}

mean_and_sd <- function(values) c(mean = mean(values), sd = sd(values))
