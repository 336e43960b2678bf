flow: ../q8.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {id: 1, name: one, window_start: "2025-01-01T07:59:50Z"}
      - {id: 2, name: two, window_start: "2025-01-01T07:59:50Z"}
