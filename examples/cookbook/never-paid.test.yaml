tests:
  - name: a payment counts only within half an hour
    inputs:
      orders:
        - {$key: "1", id: 1, placed: "2025-03-10T12:00:00Z"}
        - {$key: "2", id: 2, placed: "2025-03-10T12:01:00Z"}
        - {$key: "3", id: 3, placed: "2025-03-10T12:02:00Z"}
      payments:
        - {order: 1, paid: "2025-03-10T12:10:00Z"}
        - {order: 3, paid: "2025-03-10T12:45:00Z"}
    any_order: true
    outputs:
      checkout.unpaid:
        - {id: 2, placed: "2025-03-10T12:01:00Z"}
        - {id: 3, placed: "2025-03-10T12:02:00Z"}
