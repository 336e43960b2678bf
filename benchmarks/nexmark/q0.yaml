name: q0
description: Every bid, as it is.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: select, columns: [auction, bidder, price, sent, extra]}
targets:
  - {topic: nexmark.result}
