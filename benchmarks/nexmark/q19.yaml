name: q19
description: The ten highest bids of each auction in a day.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - op: aggregate
    by: auction
    window: {time: ts, size: 1d, grace: 4s}
    values:
      best: "max_by({bidder: bidder, price: price, channel: channel, url: url, sent: sent, extra: extra}, price, 10)"
  - {op: select, columns: [auction, best]}
  - {op: explode, column: best, position: place}
  - {op: flatten, column: best, prefix: false}
targets:
  - {topic: nexmark.result}
