name: q20
description: Each bid in category 10, with its auction.
source: {topic: nexmark.events}
steps:
  - {op: route, id: split, routes: {bid: kind == 'bid', auction: kind == 'auction' and category == 10}}
  - {op: convert, input: split.auction, column: sent, into: opened, to: timestamp, format: epoch_millis}
  - {op: rename, names: {extra: notes, sent: began}}
  - {op: select, id: auctions, columns: [id, item, description, opening, reserve, began, expires, seller, category, notes, opened]}
  - {op: convert, input: split.bid, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: select, columns: [auction, bidder, price, channel, url, sent, extra, ts]}
  - {op: join, with: auctions, type: inner, keys: {auction: id}, time: {ts: opened}, before: 1d, after: 1d}
  - {op: drop, columns: [ts, opened]}
targets:
  - {topic: nexmark.result}
