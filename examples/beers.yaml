# Cleans a table of 2,410 US craft beers. The table is not kept here: it is beers/dirty.csv of the
# data sets of Mohammad Mahdavi and others, "Raha: A Configuration-Free Error Detection System",
# SIGMOD 2019 (BigDaMa/raha on GitHub, Apache-2.0). The result has the values of their clean.csv.
#
#   ./refinery run examples/beers.yaml --input dirty.csv --output beers.csv
name: beers
source: {file: dirty.csv}
steps:
  - op: replace
    note: A unit follows the size (12.0 oz.), and a stray % the alcohol, which is a fraction.
    columns: [ounces, abv]
    pattern: '(\.0)? .*|%'
    with: ""
  - {op: convert, columns: [ounces, abv], to: decimal}
  - {op: round, column: abv, digits: 3, note: Some are like 0.052000000000000005.}
  - {op: set_missing, column: ibu, value: N/A}
  - op: formula
    note: Where the state is missing, its code follows the city.
    column: state
    expression: coalesce(state, extract(city, ' ([A-Z]{2})$', 1))
  - {op: replace, column: city, pattern: ' [A-Z]{2}$', with: ""}
targets:
  - {file: beers.csv}
