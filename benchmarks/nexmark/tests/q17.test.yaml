flow: ../q17.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bid_day: "2025-01-01", total: 3, low: 1, middle: 0, high: 2, lowest: 500, highest: 90000000, average: 30666833, amount: 92000500}
      - {auction: 7, bid_day: "2025-01-01", total: 1, low: 0, middle: 1, high: 0, lowest: 20001, highest: 20001, average: 20001, amount: 20001}
      - {auction: 8, bid_day: "2025-01-01", total: 2, low: 1, middle: 0, high: 1, lowest: 700, highest: 3000000, average: 1500350, amount: 3000700}
