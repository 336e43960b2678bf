flow: ../q3.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {name: one, city: city1, state: OR, id: 123}
