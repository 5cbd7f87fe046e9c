# The class is the frame's last column, and the first of what rfImpute returns.
rfimpute_stock <- function(frame, trees, iterations) {
  last <- length(frame)
  class <- frame[[last]]
  frame[-last] <- randomForest::rfImpute(frame[-last], class, iter = iterations, ntree = trees)[-1]
  frame
}
