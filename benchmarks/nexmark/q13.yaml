name: q13
description: Every bid, with a label from a fixed table.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: formula, column: slot, expression: auction % 10000}
  - {op: join, dataset: labels, type: inner, keys: {slot: slot}}
  - {op: select, columns: [auction, bidder, price, sent, label]}
targets:
  - {topic: nexmark.result}
