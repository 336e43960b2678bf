name: q22
description: Every bid, with the three folders of its address.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: formula, column: parts, expression: "split(url, '/')"}
  - {op: formula, column: dir1, expression: "parts[3]"}
  - {op: formula, column: dir2, expression: "parts[4]"}
  - {op: formula, column: dir3, expression: "parts[5]"}
  - {op: select, columns: [auction, bidder, price, channel, dir1, dir2, dir3]}
targets:
  - {topic: nexmark.result}
