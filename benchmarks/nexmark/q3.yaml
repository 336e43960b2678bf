name: q3
description: Who sells in category 10 from Oregon, Idaho or California.
source: {topic: nexmark.events}
steps:
  - op: route
    id: split
    routes:
      auction: kind == 'auction' and category == 10
      person: kind == 'person' and state in ('OR', 'ID', 'CA')
  - {op: convert, input: split.person, column: sent, into: joined, to: timestamp, format: epoch_millis}
  - {op: select, id: people, columns: [id, name, city, state, joined]}
  - {op: convert, input: split.auction, column: sent, into: opened, to: timestamp, format: epoch_millis}
  - {op: select, columns: [id, seller, opened]}
  - {op: join, with: people, type: inner, keys: {seller: id}, time: {opened: joined}, before: 1d, after: 1d}
  - {op: select, columns: [name, city, state, id]}
targets:
  - {topic: nexmark.result}
