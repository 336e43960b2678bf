flow: ../q2.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, price: 500}
      - {auction: 123, price: 2000000}
      - {auction: 123, price: 90000000}
