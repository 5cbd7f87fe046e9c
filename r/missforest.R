# missForest 1.4, which both papers had, grows randomForest's trees down to nodes of 1 row for a number and 5 for a
# category. Version 1.6 swaps these two defaults, and would choose ranger.
LEAF_SIZES <- c(regression = 1L, classification = 5L)
MOST_LEVELS <- 53

missforest_stock <- function(frame, trees, iterations, backend) {
  if (backend == "ranger") predict_on_one_thread()
  missForest::missForest(
    frame, ntree = trees, maxiter = iterations, backend = backend, num.threads = 1,
    nodesize = if (backend == "randomForest") unname(LEAF_SIZES)
  )$ximp
}

# missForest hands `num.threads` to ranger's fits alone, and its predictions would take every core.
predict_on_one_thread <- function() {
  method <- get("predict.ranger", asNamespace("ranger"))
  registerS3method("predict", "ranger", function(...) method(..., num.threads = 1))
}

# The same forests from the same random stream, on one matrix in place of a data frame. It has a column for each record.
missforest_tuned <- function(frame, trees, iterations, backend) {
  levels <- vapply(frame, function(column) max(nlevels(column), 1L), 1L)
  if (backend != "randomForest" || max(levels) > MOST_LEVELS) {
    return(missforest_stock(frame, trees, iterations, backend))
  }
  loadNamespace("randomForest")
  cells <- do.call(rbind, lapply(frame, as.numeric))
  gaps <- is.na(cells)
  cells[gaps] <- vapply(frame, first_guess, 0)[row(cells)[gaps]]
  counts <- rowSums(gaps)
  incomplete <- intersect(order(counts), which(counts > 0))
  candidates <- floor(sqrt(length(frame)))

  last_change <- Inf
  for (iteration in seq_len(iterations)) {
    before <- cells
    for (j in incomplete) {
      gap <- gaps[j, ]
      predict_by_forest <- if (levels[j] > 1) classify_by_forest else regress_by_forest
      cells[j, gap] <- predict_by_forest(
        cells[-j, !gap, drop = FALSE], cells[j, !gap], cells[-j, gap, drop = FALSE], levels[-j], trees, candidates
      )
    }
    change <- change_between(before, cells, levels > 1)
    # An iteration that settles nothing further is thrown away, unless it is the last one allowed.
    if (iteration < iterations && !any(change < last_change)) {
      cells <- before
      break
    }
    last_change <- change
  }
  for (j in incomplete) frame[[j]][] <- if (levels[j] > 1) levels(frame[[j]])[cells[j, ]] else cells[j, ]
  frame
}

# The mean, or a random one of the modes. missForest lets the gaps stand as a candidate, and draws again if they win.
first_guess <- function(column) {
  if (!is.factor(column)) return(mean(column, na.rm = TRUE))
  counts <- tabulate(column)
  modes <- which(c(counts, sum(is.na(column))) == max(counts))
  repeat {
    mode <- modes[sample.int(length(modes), 1)]
    if (mode <= length(counts)) return(mode)
  }
}

# One measure for each kind of column that the table has. The sums run in missForest's order, to round as its do.
change_between <- function(before, after, nominal) {
  numbers <- function(cells) t(cells[!nominal, , drop = FALSE])
  c(
    if (!all(nominal)) sum((numbers(after) - numbers(before))^2) / sum(numbers(after)^2),
    if (any(nominal)) sum(after[nominal, ] != before[nominal, ])
  )
}
