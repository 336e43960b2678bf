flow: ../q5.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {window_start: "2025-01-01T07:59:44Z", auction: 123, total: 2}
      - {window_start: "2025-01-01T07:59:46Z", auction: 123, total: 3}
      - {window_start: "2025-01-01T07:59:48Z", auction: 123, total: 3}
      - {window_start: "2025-01-01T07:59:50Z", auction: 123, total: 3}
      - {window_start: "2025-01-01T07:59:52Z", auction: 123, total: 3}
      - {window_start: "2025-01-01T07:59:54Z", auction: 8, total: 1}
      - {window_start: "2025-01-01T07:59:56Z", auction: 8, total: 2}
      - {window_start: "2025-01-01T07:59:58Z", auction: 8, total: 2}
      - {window_start: "2025-01-01T08:00:00Z", auction: 8, total: 2}
      - {window_start: "2025-01-01T08:00:02Z", auction: 8, total: 2}
      - {window_start: "2025-01-01T08:00:04Z", auction: 8, total: 1}
