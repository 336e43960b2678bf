parameters:
  stage: dev
  most: 100                       # the most that one order may have of an article
name: orders-${stage}
project: shop-${stage}
source:
  topic: ${stage}.orders
steps:
  - {op: deduplicate, columns: id, within: 1h}
  - {op: assert, that: "qty <= ${most}"}
  - {op: formula, column: net, expression: qty * price}
  - {op: gross, net: net, rate: 19}
targets:
  - topic: ${stage}.orders.priced
