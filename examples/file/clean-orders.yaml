# ./refinery run examples/file/clean-orders.yaml --dataset products=examples/products.csv
name: clean-orders-file
description: Cleans a file of orders. Of its eight rows, two are filtered and two rejected.
source: {file: orders.csv}
steps:
  - {op: trim, column: customer}
  - {op: fill_missing, column: customer, value: unknown}
  - {op: change_case, column: country, to: upper}
  - {op: convert, id: quantity, column: qty, to: integer}
  - {op: convert, id: price, column: price, to: decimal, decimal_mark: ","}
  - {op: filter, drop: "status == 'CANCELLED'"}
  - {op: validate, id: in-catalogue, column: product, dataset: products, ignore_case: true}
  - {op: deduplicate, columns: [id]}
  - {op: formula, column: total, expression: qty * price}
targets:
  - {file: orders.clean.csv}
