name: demo-orders
description: Cleans the shop's orders as they arrive. Edit this file and publish it while it runs.
source: {topic: demo.orders, format: json}
steps:
  - {op: trim, column: customer}
  - {op: fill_missing, column: customer, value: unknown}
  - {op: change_case, column: country, to: upper}
  - {op: convert, id: quantity, column: qty, to: integer}
  - {op: convert, id: price, column: price, to: decimal, decimal_mark: ","}
  - {op: filter, drop: "status == 'CANCELLED'"}
  - {op: validate, id: in-catalogue, column: product, dataset: demo-products, ignore_case: true}
  - {op: deduplicate, id: once, columns: [id], within: 10m}
  - {op: formula, column: total, expression: qty * price}
  - {op: drop, column: session}
targets:
  - {topic: demo.orders.clean}
