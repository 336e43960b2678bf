name: q2
description: The prices bid in one auction of every 123.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid' and auction % 123 == 0}
  - {op: select, columns: [auction, price]}
targets:
  - {topic: nexmark.result}
