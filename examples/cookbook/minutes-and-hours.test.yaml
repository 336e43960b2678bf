tests:
  - name: an hour has the sum and the peak of its minutes
    input:
      - {$key: m1, meter: m1, litres: 2, at: "2025-03-10T07:00:10Z"}
      - {$key: m1, meter: m1, litres: 3, at: "2025-03-10T07:00:50Z"}
      - {$key: m1, meter: m1, litres: 4, at: "2025-03-10T07:30:00Z"}
    outputs:
      meter.minutes:
        - {meter: m1, window_start: "2025-03-10T07:00:00Z", window_end: "2025-03-10T07:01:00Z", litres: 5}
        - {meter: m1, window_start: "2025-03-10T07:30:00Z", window_end: "2025-03-10T07:31:00Z", litres: 4}
      meter.hours:
        - {meter: m1, window_start: "2025-03-10T07:00:00Z", window_end: "2025-03-10T08:00:00Z", litres: 9, peak: 5}
