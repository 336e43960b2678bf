name: q7
description: The highest bid of every ten seconds.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - op: aggregate
    window: {time: ts, size: 10s, grace: 4s}
    values:
      best: "max_by({auction: auction, bidder: bidder, price: price, sent: sent, extra: extra}, price)"
  - {op: select, column: best}
  - {op: flatten, column: best, prefix: false}
targets:
  - {topic: nexmark.result}
