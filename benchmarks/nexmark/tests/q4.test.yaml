flow: ../q4.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {category: 10, price: 1010000}
      - {category: 11, price: 3000000}
