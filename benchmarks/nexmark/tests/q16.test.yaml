flow: ../q16.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {channel: Apple, latest: "08:00", bid_day: "2025-01-01", total: 3, low: 2, middle: 1, high: 0, bidder_total: 2, bidder_low: 2, bidder_middle: 1, bidder_high: 0, auction_total: 3, auction_low: 2, auction_middle: 1, auction_high: 0}
      - {channel: channel-5, latest: "07:59", bid_day: "2025-01-01", total: 1, low: 0, middle: 0, high: 1, bidder_total: 1, bidder_low: 0, bidder_middle: 0, bidder_high: 1, auction_total: 1, auction_low: 0, auction_middle: 0, auction_high: 1}
      - {channel: channel-6, latest: "07:59", bid_day: "2025-01-01", total: 1, low: 0, middle: 0, high: 1, bidder_total: 1, bidder_low: 0, bidder_middle: 0, bidder_high: 1, auction_total: 1, auction_low: 0, auction_middle: 0, auction_high: 1}
      - {channel: Google, latest: "08:00", bid_day: "2025-01-01", total: 1, low: 0, middle: 0, high: 1, bidder_total: 1, bidder_low: 0, bidder_middle: 0, bidder_high: 1, auction_total: 1, auction_low: 0, auction_middle: 0, auction_high: 1}
