name: q5
description: Every two seconds, the auction with the most bids in the last ten.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: aggregate, by: auction, window: {time: ts, size: 10s, every: 2s, grace: 4s}, values: {total: count()}}
  - {op: top, by: window_start, order: [-total, auction], count: 1}
  - {op: select, columns: [window_start, auction, total]}
targets:
  - {topic: nexmark.result}
