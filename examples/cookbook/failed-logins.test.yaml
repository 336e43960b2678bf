tests:
  - name: three failures in one window raise an alert
    input:
      - {$key: a, account: a, succeeded: false, at: "2025-03-10T10:00:10Z"}
      - {$key: b, account: b, succeeded: false, at: "2025-03-10T10:00:20Z"}
      - {$key: a, account: a, succeeded: false, at: "2025-03-10T10:01:00Z"}
      - {$key: b, account: b, succeeded: true, at: "2025-03-10T10:01:30Z"}
      - {$key: a, account: a, succeeded: false, at: "2025-03-10T10:04:59Z"}
      - {$key: b, account: b, succeeded: false, at: "2025-03-10T10:05:00Z"}
    outputs:
      auth.alerts:
        - {account: a, window_start: "2025-03-10T10:00:00Z", window_end: "2025-03-10T10:05:00Z", failures: 3}
