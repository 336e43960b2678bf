flow: ../q9.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 2, price: 2000000, sent: 1735718393000, extra: cocoa, item: item123, description: d, opening: 1, reserve: 2, expires: 1735718394000, seller: 1, category: 10, began: 1735718391000, notes: a}
      - {auction: 7, bidder: 2, price: 20001, sent: 1735718393500, extra: cocoa, item: item7, description: d, opening: 1, reserve: 2, expires: 1735718395000, seller: 2, category: 10, began: 1735718392000, notes: a}
      - {auction: 8, bidder: 1, price: 3000000, sent: 1735718402000, extra: cocoa, item: item8, description: d, opening: 1, reserve: 2, expires: 1735718404000, seller: 1, category: 11, began: 1735718401000, notes: a}
