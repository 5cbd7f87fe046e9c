# What every imputer's call from Python goes through. Only numbers cross: no name or level of a user's reaches R.

# Columns are named x1, x2, ...; a nominal column becomes a factor of the codes that occur in it.
as_frame <- function(cells, nominal) {
  cells[is.nan(cells)] <- NA
  cells <- matrix(cells, ncol = length(nominal))
  columns <- lapply(seq_along(nominal), function(j) if (nominal[j]) as_factor(cells[, j]) else cells[, j])
  list2DF(setNames(columns, paste0("x", seq_along(nominal))))
}

# What factor() gives, without turning every cell into text.
as_factor <- function(codes) {
  levels <- sort(unique(codes))
  structure(match(codes, levels), levels = as.character(levels), class = "factor")
}

as_cells <- function(frame) {
  codes <- function(column) if (is.factor(column)) as.numeric(levels(column))[column] else as.numeric(column)
  unlist(lapply(frame, codes), use.names = FALSE)
}

# Returns the completed cells (NULL on an error), the warnings, and the error's message.
run_imputer <- function(imputer, cells, nominal, seed, ...) {
  warnings <- character()
  keep <- function(warning) {
    warnings <<- union(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")
  tryCatch(
    list(as_cells(withCallingHandlers(imputer(as_frame(cells, nominal), ...), warning = keep)), warnings, ""),
    error = function(error) list(NULL, warnings, conditionMessage(error))
  )
}

# A copy of a package's function that calls the given functions in place of their namesakes. The package is untouched.
with_parts <- function(package_function, ...) {
  environment(package_function) <- list2env(list(...), parent = environment(package_function))
  package_function
}
