tests:
  - name: each hour has its own chart
    input:
      - {$key: l1, song: Ember, at: "2025-03-10T20:05:00Z"}
      - {$key: l2, song: Drift, at: "2025-03-10T20:10:00Z"}
      - {$key: l3, song: Ember, at: "2025-03-10T20:20:00Z"}
      - {$key: l4, song: Atlas, at: "2025-03-10T20:40:00Z"}
      - {$key: l1, song: Drift, at: "2025-03-10T21:15:00Z"}
    any_order: true
    outputs:
      radio.charts:
        - {window_start: "2025-03-10T20:00:00Z", song: Ember, plays: 2}
        - {window_start: "2025-03-10T20:00:00Z", song: Atlas, plays: 1}
        - {window_start: "2025-03-10T21:00:00Z", song: Drift, plays: 1}
