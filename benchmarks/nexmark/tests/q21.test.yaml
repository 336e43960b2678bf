flow: ../q21.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 500, channel: Apple, channel_id: "0"}
      - {auction: 123, bidder: 2, price: 2000000, channel: channel-5, channel_id: "5"}
      - {auction: 7, bidder: 2, price: 20001, channel: Apple, channel_id: "0"}
      - {auction: 8, bidder: 1, price: 3000000, channel: Google, channel_id: "1"}
      - {auction: 8, bidder: 2, price: 700, channel: Apple, channel_id: "0"}
