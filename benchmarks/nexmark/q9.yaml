name: q9
description: Each auction with its winning bid.
source: {topic: nexmark.events}
steps:
  - {op: route, id: split, routes: {bid: kind == 'bid', auction: kind == 'auction'}}
  - {op: convert, input: split.auction, column: sent, into: opened, to: timestamp, format: epoch_millis}
  - {op: rename, names: {extra: notes, sent: began}}
  - {op: select, id: auctions, columns: [id, item, description, opening, reserve, began, expires, seller, category, notes, opened]}
  - {op: convert, input: split.bid, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: select, columns: [auction, bidder, price, sent, extra, ts]}
  - {op: join, with: auctions, type: inner, keys: {auction: id}, time: {ts: opened}, before: 4s, grace: 4s}
  - {op: filter, keep: sent <= expires}
  - op: aggregate
    by: auction
    window: {time: opened, size: 10s}
    values:
      best: >-
        max_by({item: item, description: description, opening: opening, reserve: reserve, began: began,
        expires: expires, seller: seller, category: category, notes: notes,
        bidder: bidder, price: price, sent: sent, extra: extra}, [price, -sent])
  - {op: select, columns: [auction, best]}
  - {op: flatten, column: best, prefix: false}
targets:
  - {topic: nexmark.result}
