# The imputations of one scenario as a reviewer would write them: Rscript baseline.R FOLDER RIDGE
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
data <- read.csv("train.csv", na.strings = "", colClasses = readLines("types.txt"))
varying <- vapply(data, function(column) length(unique(na.omit(column))) > 1, NA)
rows <- droplevels(data[varying])
set.seed(1)

save_copies <- function(name, copies, seconds) {
  for (i in seq_along(copies)) {
    data[varying] <- copies[[i]]
    write.table(data, sprintf("%s-%d.csv", name, i), sep = ",", na = "?", row.names = FALSE, col.names = FALSE)
  }
  cat(seconds, file = paste0(name, ".seconds"))
}

impute <- function(name, copies) {
  # After Amelia has failed, the script runs again with a stronger ridge and skips what is done.
  if (file.exists(paste0(name, ".seconds"))) return(invisible())
  seconds <- sum(system.time(force(copies))[1:2])
  save_copies(name, copies, seconds)
}

impute("RFI", list(
  missForest::missForest(rows, ntree = 300, maxiter = 5, backend = "randomForest", nodesize = c(1, 5))$ximp
))
impute("MICE", mice::complete(mice::mice(rows, m = 5, method = "pmm", maxit = 20, printFlag = FALSE), "all"))
impute("EMB", {
  nominal <- names(Filter(is.factor, rows))
  ridge <- ceiling(as.numeric(arguments[2]) * nrow(rows))
  result <- Amelia::amelia(
    rows, m = 5, p2s = 0, noms = if (length(nominal)) nominal, empri = if (ridge > 0) ridge,
    incheck = FALSE, emburn = c(0, 500)
  )
  stopifnot(result$code == 1, all(vapply(result$imputations, is.data.frame, NA)))
  result$imputations
})
