# randomForest's own C routines, called as missForest has them called, but without the R code around them, which
# reshapes the forest and tabulates out-of-bag votes that no imputation reads. The arguments go by position, as
# version 4.7-1.1 registers them; the names are for the reader.
#
# `x` and `new_x` have a column for each record. `levels` is 1 for a numeric predictor. Each split tries `candidates`
# of the predictors. A tree has `room` for the most nodes that it could need; only the `used` ones are copied on.

regress_by_forest <- function(x, y, new_x, levels, trees, candidates) {
  if (length(unique(y)) <= 5) {
    warning("The response has five or fewer unique values.  Are you sure you want to do regression?")
  }
  n <- ncol(x)
  p <- nrow(x)
  new_n <- ncol(new_x)
  room <- 2L * n + 1L
  centre <- mean(y)
  forest <- .C(
    "regRF", x, y - centre, weighted = 0L, weights = rep(1, n), c(n, p), sample_size = n, LEAF_SIZES[["regression"]],
    room, as.integer(trees), as.integer(candidates), importance_options = c(0L, 0L, 1L), levels, max(levels),
    trace = 0L, proximities = 0L, oob_proximities = 0L, correct_bias = 0L,
    oob_predictions = double(n), importance = double(p), local_importance = 0, importance_sd = 0, proximity = 0,
    sizes = integer(trees), status = matrix(0L, room, trees), left = matrix(0L, room, trees),
    right = matrix(0L, room, trees), means = matrix(0, room, trees), predictors = matrix(0L, room, trees),
    splits = matrix(0, room, trees), errors = double(trees), keep_forest_and_bags = c(1L, 0L), replace = 1L,
    test = 0L, test_x = 0, test_n = 1L, test_y = 0, test_labelled = 0L, test_predictions = 0, test_proximity = 0,
    test_errors = 0, bias = double(2), oob_counts = integer(n), bags = 0L,
    NAOK = TRUE, PACKAGE = "randomForest"
  )
  used <- seq_len(max(forest$sizes))
  .C(
    "regForest", new_x, predictions = double(new_n), p, new_n, as.integer(trees), forest$left[used, ],
    forest$right[used, ], forest$status[used, ], length(used), forest$splits[used, ], forest$means[used, ] + centre,
    forest$predictors[used, ], forest$sizes, levels, max(levels),
    each_tree = 0L, tree_predictions = double(new_n), proximities = 0L, proximity = 0,
    each_leaf = 0L, leaves = integer(new_n),
    NAOK = TRUE, PACKAGE = "randomForest"
  )$predictions
}

classify_by_forest <- function(x, y, new_x, levels, trees, candidates) {
  n <- ncol(x)
  p <- nrow(x)
  new_n <- ncol(new_x)
  classes <- as.integer(max(y))
  cutoff <- rep(1 / classes, classes)
  room <- 2L * n + 1L
  forest <- .C(
    "classRF", x, c(p, n), as.integer(y), classes, levels, max(levels), sample_size = n, strata = 0L,
    weighted = 0L, weights = rep(1, n), keep_forest_and_replace = c(0L, 0L, 0L, 0L, 0L, 0L, 1L, 1L, 0L, 0L),
    as.integer(trees), as.integer(candidates), use_priors = 1L, priors = rep(1, classes), cutoff,
    LEAF_SIZES[["classification"]], oob_predictions = integer(n), oob_votes = integer(classes * n),
    proximity = 0, importance = double(p), importance_sd = 0, local_importance = 0,
    room, sizes = integer(trees), status = matrix(0L, room, trees), predictors = matrix(0L, room, trees),
    children = matrix(0L, 2 * room, trees), votes = matrix(0L, room, trees), splits = matrix(0, room, trees),
    errors = double((classes + 1) * trees),
    test = 0L, test_x = 0, test_y = 0L, test_n = 1L, test_votes = double(classes), test_predictions = 0L,
    test_labelled = 0L, test_proximity = 0, test_errors = 0, bags = integer(n),
    NAOK = TRUE, PACKAGE = "randomForest"
  )
  used <- seq_len(max(forest$sizes))
  .C(
    "classForest", p, new_n, classes, max(levels), length(used), as.integer(trees), new_x, forest$splits[used, ],
    forest$priors, cutoff, votes = double(classes * new_n), forest$children[seq_len(2 * length(used)), ],
    forest$status[used, ], levels, forest$votes[used, ], tree_predictions = integer(new_n),
    predictions = integer(new_n), forest$predictors[used, ], leaves = integer(new_n), forest$sizes,
    each_tree = 0L, proximities = 0L, proximity = 0, each_leaf = 0L,
    NAOK = TRUE, PACKAGE = "randomForest"
  )$predictions
}
