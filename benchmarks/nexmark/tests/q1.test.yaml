flow: ../q1.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 454.0, sent: 1735718392500, extra: cocoa}
      - {auction: 123, bidder: 2, price: 1816000.0, sent: 1735718393000, extra: cocoa}
      - {auction: 7, bidder: 2, price: 18160.908, sent: 1735718393500, extra: cocoa}
      - {auction: 123, bidder: 2, price: 81720000.0, sent: 1735718394500, extra: cocoa}
      - {auction: 8, bidder: 1, price: 2724000.0, sent: 1735718402000, extra: cocoa}
      - {auction: 8, bidder: 2, price: 635.6, sent: 1735718404500, extra: cocoa}
