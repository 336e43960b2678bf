tests:
  - name: a long pause begins another visit
    input:
      - {$key: v1, visitor: v1, page: home, at: "2025-03-10T14:00:00Z"}
      - {$key: v1, visitor: v1, page: boots, at: "2025-03-10T14:15:00Z"}
      - {$key: v1, visitor: v1, page: basket, at: "2025-03-10T14:30:00Z"}
      - {$key: v1, visitor: v1, page: help, at: "2025-03-10T16:00:00Z"}
    any_order: true
    outputs:
      site.visits:
        - {visitor: v1, window_start: "2025-03-10T14:00:00Z", pages: 3, entry: home, exit: basket}
        - {visitor: v1, window_start: "2025-03-10T16:00:00Z", pages: 1, entry: help, exit: help}
