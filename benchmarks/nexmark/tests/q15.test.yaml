flow: ../q15.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {bid_day: "2025-01-01", total: 6, low: 2, middle: 1, high: 3, bidder_total: 2, bidder_low: 2, bidder_middle: 1, bidder_high: 2, auction_total: 3, auction_low: 2, auction_middle: 1, auction_high: 2}
