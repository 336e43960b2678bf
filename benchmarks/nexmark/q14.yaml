name: q14
description: Bids of a middling price in euros, with their time of day and a count of letters.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: formula, column: price, expression: price * 0.908}
  - {op: filter, keep: price > 1000000 and price < 50000000}
  - {op: formula, column: clock, expression: "hour(to_timestamp(sent, 'epoch_millis'))"}
  - op: formula
    column: shift
    expression: case when clock between 8 and 18 then 'day' when clock <= 6 or clock >= 20 then 'night' else 'other' end
  - {op: formula, column: letters, expression: "length(extra) - length(replace(extra, 'c', ''))"}
  - {op: select, columns: [auction, bidder, price, shift, sent, extra, letters]}
targets:
  - {topic: nexmark.result}
