# Runs each pipeline in a folder's N.R with real dplyr, and writes its table to N.expected as JSON
# Lines, after a line with the names of the columns. The other arguments are NAME=FILE.
suppressPackageStartupMessages(library(dplyr))
options(dplyr.summarise.inform = FALSE, warn = -1)
invisible(Sys.setlocale("LC_COLLATE", "C"))

arguments <- commandArgs(trailingOnly = TRUE)
tables <- new.env()
for (given in arguments[-1]) {
  table <- read.csv(sub("^[^=]*=", "", given), na.strings = c("NA", ""), check.names = FALSE)
  if ("flag" %in% names(table)) table$flag <- as.logical(table$flag)
  assign(sub("=.*", "", given), as_tibble(table), tables)
}

json <- function(x) {
  text <- if (is.logical(x)) {
    tolower(x)
  } else if (is.numeric(x)) {
    ifelse(is.finite(x), sprintf("%.17g", x), paste0('"', sub("Inf", "Infinity", x), '"'))
  } else {
    encodeString(as.character(x), quote = '"')
  }
  ifelse(is.na(x) & !(if (is.numeric(x)) is.nan(x) else FALSE), "null", text)
}

for (file in list.files(arguments[1], "\\.R$", full.names = TRUE)) {
  lines <- tryCatch(
    {
      result <- suppressMessages(eval(parse(file), tables))
      rows <- do.call(paste, c(unname(lapply(result, json)), sep = ","))
      paste0("[", c(paste(json(names(result)), collapse = ","), rows), "]")
    },
    error = function(error) json(paste("R failed:", conditionMessage(error)))
  )
  writeLines(lines, sub("R$", "expected", file))
}
cat("R ", format(getRversion()), ", dplyr ", format(packageVersion("dplyr")), "\n", sep = "")
