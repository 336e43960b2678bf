flow: ../q7.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 2, price: 90000000, sent: 1735718394500, extra: cocoa}
      - {auction: 8, bidder: 1, price: 3000000, sent: 1735718402000, extra: cocoa}
