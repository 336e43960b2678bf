name: demo-sales
description: Picks, from the cleaned orders, the large ones and the callers worth ringing back.
source: {flow: demo-orders}
steps:
  - {op: rename, column: id, to: order}
  - {op: select, columns: [order, customer, country, channel, total]}
targets:
  - {topic: demo.large, when: total > 20000, key: country}
  - {topic: demo.callbacks, when: "channel == 'phone' and customer != 'unknown'", key: customer}
