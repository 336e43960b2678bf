name: q11
description: How many bids each bidder made in each session, which a pause of ten seconds ends.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: aggregate, by: bidder, window: {time: ts, gap: 10s, grace: 4s}, values: {total: count()}}
targets:
  - {topic: nexmark.result}
