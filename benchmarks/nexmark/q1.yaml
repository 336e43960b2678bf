name: q1
description: Every bid, with its price in euros.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: formula, column: price, expression: price * 0.908}
  - {op: select, columns: [auction, bidder, price, sent, extra]}
targets:
  - {topic: nexmark.result}
