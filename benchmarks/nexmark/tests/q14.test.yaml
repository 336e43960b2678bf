flow: ../q14.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 2, price: 1816000.0, sent: 1735718393000, extra: cocoa, shift: other, letters: 2}
      - {auction: 8, bidder: 1, price: 2724000.0, sent: 1735718402000, extra: cocoa, shift: day, letters: 2}
