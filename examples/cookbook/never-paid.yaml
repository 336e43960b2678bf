name: never-paid
sources:
  orders: {topic: checkout.orders}
  payments: {topic: checkout.payments}
steps:
  - {op: join, with: payments, type: anti, keys: {id: order}, time: {placed: paid}, after: 30m}
targets:
  - {topic: checkout.unpaid}
