flow: ../q0.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 500, sent: 1735718392500, extra: cocoa}
      - {auction: 123, bidder: 2, price: 2000000, sent: 1735718393000, extra: cocoa}
      - {auction: 7, bidder: 2, price: 20001, sent: 1735718393500, extra: cocoa}
      - {auction: 123, bidder: 2, price: 90000000, sent: 1735718394500, extra: cocoa}
      - {auction: 8, bidder: 1, price: 3000000, sent: 1735718402000, extra: cocoa}
      - {auction: 8, bidder: 2, price: 700, sent: 1735718404500, extra: cocoa}
