tests:
  - name: an order meets each shipment of its two days
    inputs:
      orders:
        - {$key: "1", id: 1, placed: "2025-03-10T09:00:00Z"}
        - {$key: "2", id: 2, placed: "2025-03-10T09:05:00Z"}
      shipments:
        - {$key: van, order: 1, carrier: van, shipped: "2025-03-10T15:00:00Z"}
        - {$key: rail, order: 1, carrier: rail, shipped: "2025-03-11T07:00:00Z"}
        - {$key: van, order: 2, carrier: van, shipped: "2025-03-14T07:00:00Z"}
    any_order: true
    outputs:
      depot.shipped-orders:
        - {id: 1, placed: "2025-03-10T09:00:00Z", carrier: van, shipped: "2025-03-10T15:00:00Z"}
        - {id: 1, placed: "2025-03-10T09:00:00Z", carrier: rail, shipped: "2025-03-11T07:00:00Z"}
