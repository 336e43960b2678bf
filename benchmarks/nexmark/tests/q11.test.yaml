flow: ../q11.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {bidder: 1, window_start: "2025-01-01T07:59:52.500Z", window_end: "2025-01-01T08:00:12Z", total: 2}
      - {bidder: 2, window_start: "2025-01-01T07:59:53Z", window_end: "2025-01-01T08:00:04.500Z", total: 3}
      - {bidder: 2, window_start: "2025-01-01T08:00:04.500Z", window_end: "2025-01-01T08:00:14.500Z", total: 1}
