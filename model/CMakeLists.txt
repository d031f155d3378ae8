growcheck_library(model)
