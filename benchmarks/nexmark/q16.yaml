name: q16
description: The same figures as q15 for each channel, with the minute of its last bid.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - op: aggregate
    by: channel
    window: {time: ts, size: 1d, grace: 4s}
    values:
      latest: format_date(max(ts), 'HH:mm')
      total: count()
      low: count(if(price < 10000, 1))
      middle: count(if(price between 10000 and 999999, 1))
      high: count(if(price >= 1000000, 1))
      bidder_total: count_distinct(bidder)
      bidder_low: count_distinct(if(price < 10000, bidder))
      bidder_middle: count_distinct(if(price between 10000 and 999999, bidder))
      bidder_high: count_distinct(if(price >= 1000000, bidder))
      auction_total: count_distinct(auction)
      auction_low: count_distinct(if(price < 10000, auction))
      auction_middle: count_distinct(if(price between 10000 and 999999, auction))
      auction_high: count_distinct(if(price >= 1000000, auction))
  - {op: formula, column: bid_day, expression: to_date(window_start)}
  - {op: drop, columns: [window_start, window_end]}
targets:
  - {topic: nexmark.result}
