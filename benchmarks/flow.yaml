# Each round adds a name, a source and a target.
steps:
  - {op: trim, column: customer}
  - {op: fill_missing, column: customer, value: unknown}
  - {op: change_case, column: country, to: upper}
  - {op: convert, column: qty, to: integer}
  - {op: convert, column: price, to: decimal, decimal_mark: ","}
  - {op: filter, drop: "status == 'CANCELLED'"}
  - {op: formula, column: total, expression: qty * price}
  - {op: validate, column: product, dataset: products, ignore_case: true}
  - {op: drop, column: session}
