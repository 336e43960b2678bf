name: q4
description: The mean winning price of each category.
source: {topic: nexmark.events}
steps:
  - {op: route, id: split, routes: {bid: kind == 'bid', auction: kind == 'auction'}}
  - {op: convert, input: split.auction, column: sent, into: opened, to: timestamp, format: epoch_millis}
  - {op: select, id: auctions, columns: [id, category, expires, opened]}
  - {op: convert, input: split.bid, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: select, columns: [auction, price, sent, ts]}
  - {op: join, with: auctions, type: inner, keys: {auction: id}, time: {ts: opened}, before: 4s, grace: 4s}
  - {op: filter, keep: sent <= expires}
  - {op: aggregate, by: [auction, category], window: {time: opened, size: 10s}, values: {won: max(price)}}
  - {op: aggregate, by: category, window: {time: window_start, size: 1d}, values: {price: floor(mean(won))}}
  - {op: select, columns: [category, price]}
targets:
  - {topic: nexmark.result}
