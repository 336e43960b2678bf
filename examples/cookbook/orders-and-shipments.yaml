name: orders-and-shipments
sources:
  orders: {topic: depot.orders}
  shipments: {topic: depot.shipments}
steps:
  - op: join
    with: shipments
    type: inner
    keys: {id: order}
    time: {placed: shipped}
    after: 2d
    columns: [carrier, shipped]
targets:
  - {topic: depot.shipped-orders}
