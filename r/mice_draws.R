# One column's new values, from its observed values `y`, their design rows `x`, and the design rows of its gaps.
# Both designs start with the intercept. `missing` holds the gaps' row numbers.

# mice's regression draw and donor search, without the four copies of the design that mice.impute.pmm() makes for them.
draw_pmm <- function(y, x, x_gaps, missing) {
  model <- mice::.norm.draw(y, TRUE, x)
  y[mice::matchindex(x %*% model$coef, x_gaps %*% model$beta)]
}

draw_logreg <- function(y, x, x_gaps, missing) {
  rows <- order(c(seq_len(length(y) + length(missing))[-missing], missing))
  outcome <- factor(y[rows])
  as.numeric(mice::mice.impute.logreg(outcome, !is.na(outcome), rbind(x, x_gaps)[rows, -1, drop = FALSE]))
}

TUNED_DRAWS <- list(pmm = draw_pmm, logreg = draw_logreg)

has_tuned_draw <- function(frame, method) {
  switch(method,
    # mice.impute.pmm() never takes this value from a donor.
    pmm = !any(unlist(Filter(is.numeric, frame), use.names = FALSE) == -99999999, na.rm = TRUE),
    logreg = all(vapply(frame, nlevels, 0L) == 2),
    FALSE
  )
}
