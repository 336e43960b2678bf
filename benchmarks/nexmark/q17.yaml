name: q17
description: Each auction's bids of a day, in three bands of price, and the figures of their prices.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - op: aggregate
    by: auction
    window: {time: ts, size: 1d, grace: 4s}
    values:
      total: count()
      low: count(if(price < 10000, 1))
      middle: count(if(price between 10000 and 999999, 1))
      high: count(if(price >= 1000000, 1))
      lowest: min(price)
      highest: max(price)
      average: floor(mean(price))
      amount: sum(price)
  - {op: formula, column: bid_day, expression: to_date(window_start)}
  - {op: drop, columns: [window_start, window_end]}
targets:
  - {topic: nexmark.result}
