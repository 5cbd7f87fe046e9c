# missForest 1.6 would choose ranger; randomForest with these node sizes is the package that both papers used.
missforest_stock <- function(frame, trees, iterations, backend) {
  missForest::missForest(frame, ntree = trees, maxiter = iterations, backend = backend, nodesize = c(1, 5))$ximp
}
