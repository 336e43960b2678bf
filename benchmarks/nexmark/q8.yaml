name: q8
description: The people who joined and opened an auction in the same ten seconds.
source: {topic: nexmark.events}
steps:
  - {op: convert, column: sent, into: ts, to: timestamp, format: epoch_millis}
  - {op: route, id: split, routes: {person: kind == 'person', auction: kind == 'auction'}}
  - {op: aggregate, id: sellers, input: split.auction, by: seller, window: {time: ts, size: 10s, grace: 4s}}
  - {op: aggregate, input: split.person, by: [id, name], window: {time: ts, size: 10s, grace: 4s}}
  - {op: join, with: sellers, type: semi, keys: {id: seller}, time: {window_start: window_start}}
  - {op: select, columns: [id, name, window_start]}
targets:
  - {topic: nexmark.result}
