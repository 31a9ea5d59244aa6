# Some work for R, with its results checked. Each job has a size of its own.
set.seed(1)
product <- function(a, b) apply(b, 2, function(x) colSums(t(a) * x))
near <- function(a, b) stopifnot(max(Mod(a - b)) < 1e-8)

a <- matrix(runif(37 * 11), 37)
b <- matrix(runif(11 * 5), 11)
near(a %*% b, product(a, b))
near(crossprod(a), product(t(a), a))

h <- matrix(complex(real = runif(4900), imaginary = runif(4900)), 70)
h <- h + Conj(t(h))
e <- eigen(h)
near(product(h, e$vectors), t(t(e$vectors) * e$values))
near(product(h, solve(h)), diag(70))

g <- matrix(runif(19 * 19), 19) + 19 * diag(19)
near(product(g, solve(g, g[, 1:3])), g[, 1:3])
upper <- chol(g + t(g))
near(product(t(upper), upper), g + t(g))

cat("right\n")
