tests:
  - name: a new tariff holds from its own time on
    inputs:
      charges:
        - {$key: car1, zone: city, kwh: 10, began: "2025-03-10T05:30:00Z"}
        - {$key: car2, zone: city, kwh: 10, began: "2025-03-10T06:00:00Z"}
        - {$key: car3, zone: coast, kwh: 4, began: "2025-03-10T06:10:00Z"}
      tariffs:
        - {$key: city, zone: city, rate: 0.2, since: "2025-03-10T00:00:00Z"}
        - {$key: city, zone: city, rate: 0.35, since: "2025-03-10T06:00:00Z"}
    any_order: true
    outputs:
      grid.bills:
        - {zone: city, kwh: 10, began: "2025-03-10T05:30:00Z", rate: 0.2, cost: 2}
        - {zone: city, kwh: 10, began: "2025-03-10T06:00:00Z", rate: 0.35, cost: 3.5}
        - {zone: coast, kwh: 4, began: "2025-03-10T06:10:00Z", rate: null, cost: null}
