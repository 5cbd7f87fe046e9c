# Chained equations with the same result as mice_stock(). mice rebuilds the design matrix from a formula for every
# column in every iteration; here it is built once, and only the imputed cells change.

mice_tuned <- function(frame, method, iterations) {
  skipped <- skipped_columns(frame)
  used <- which(is.na(skipped))
  if (length(used) < 2 || !has_tuned_draw(frame, method)) {
    return(mice_stock(frame, method, iterations))
  }
  chain <- run_chain(as.list(frame)[used], method == "logreg", iterations)
  report_events(c(skipped[-used], chain$events))
  frame[used] <- chain$columns
  frame
}

# Why mice leaves each column out: "constant", "collinear", or NA where it does not.
skipped_columns <- function(frame) {
  variances <- vapply(frame, function(column) var(as.numeric(column), na.rm = TRUE), 0)
  varies <- !is.na(variances) & variances >= 1000 * .Machine$double.eps
  suspects <- if (sum(varies) > 1) frame[varies][maybe_collinear(frame[varies])]
  collinear <- if (length(suspects) > 1) mice:::find.collinear(suspects)
  ifelse(varies, ifelse(names(frame) %in% collinear, "collinear", NA), "constant")
}

# mice's check is slow, as it correlates each pair of columns over the rows where both are observed. Cross-products
# clear most columns: those whose correlations are all well short of its 0.999, and owe nothing to rounding.
maybe_collinear <- function(frame) {
  x <- scale(data.matrix(frame))
  observed <- 1 * !is.na(x)
  x[is.na(x)] <- 0
  rows <- crossprod(observed)
  means <- crossprod(x, observed) / rows
  squares <- crossprod(x^2, observed) / rows
  variances <- squares - means^2
  covariances <- crossprod(x) / rows - means * t(means)
  cleared <- variances > 1e-6 * (1 + squares) & covariances^2 < 0.99 * variances * t(variances)
  diag(cleared) <- TRUE
  colSums(cleared & t(cleared), na.rm = TRUE) < length(frame)
}

# A column's share of the design matrix: itself, or an indicator for each level but the first.
design_block <- function(values, levels) {
  if (levels == 0) values else as.numeric(values == rep(2:levels, each = length(values)))
}

run_chain <- function(columns, logistic, iterations) {
  # mice's routines search their callers for these three, and write their log to the first two.
  state <- list(it = 0, im = 0, dep = "", meth = "", log = FALSE)
  loggedEvents <- NULL
  printFlag <- FALSE

  levels <- vapply(columns, nlevels, 0L)
  values <- lapply(columns, as.numeric)
  gaps <- lapply(values, function(y) which(is.na(y)))
  targets <- which(lengths(gaps) > 0)
  for (j in targets) values[[j]][gaps[[j]]] <- mice::mice.impute.sample(values[[j]], !is.na(values[[j]]))

  owner <- c(0, rep(seq_along(columns), pmax(levels - 1, 1)))
  design <- cbind(1, matrix(unlist(Map(design_block, values, levels), use.names = FALSE), ncol = length(owner) - 1))
  moments <- if (logistic) apply(design, 2, mean_and_sd)
  events <- character()
  for (j in targets) if (nrow(design) - length(gaps[[j]]) <= sum(owner != j)) events <- c(events, "few_rows")

  for (j in rep(targets, iterations)) {
    missing <- gaps[[j]]
    y <- values[[j]][-missing]
    predictors <- which(owner != j)
    x <- design[-missing, predictors, drop = FALSE]
    products <- crossprod(x)
    screened <- screen_predictors(x, y, products)
    if (!all(screened$keep)) {
      predictors <- predictors[screened$keep]
      x <- x[, screened$keep, drop = FALSE]
      products <- products[screened$keep, screened$keep, drop = FALSE]
    }
    x_gaps <- design[missing, predictors, drop = FALSE]
    drawn <- if (logistic) {
      draw_logreg(y, x, x_gaps, moments[, predictors, drop = FALSE])
    } else {
      draw_pmm(y, x, x_gaps, products)
    }
    values[[j]][missing] <- drawn
    design[missing, owner == j] <- design_block(drawn, levels[j])
    if (logistic) moments[, owner == j] <- mean_and_sd(values[[j]] - 1)
    for (event in c(screened$event, if (state$log) event_kinds(loggedEvents))) events[length(events) + 1] <- event
    state$log <- FALSE
  }

  for (j in targets) columns[[j]][] <- if (levels[j] == 0) values[[j]] else levels(columns[[j]])[values[[j]]]
  list(columns = columns, events = events)
}
