flow: ../q20.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 500, channel: Apple, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718392500, extra: cocoa, item: item123, description: d, opening: 1, reserve: 2, expires: 1735718394000, seller: 1, category: 10, began: 1735718391000, notes: a}
      - {auction: 123, bidder: 2, price: 2000000, channel: channel-5, url: "https://a.example/x/y/z/item.htm?query=1&channel_id=5", sent: 1735718393000, extra: cocoa, item: item123, description: d, opening: 1, reserve: 2, expires: 1735718394000, seller: 1, category: 10, began: 1735718391000, notes: a}
      - {auction: 7, bidder: 2, price: 20001, channel: Apple, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718393500, extra: cocoa, item: item7, description: d, opening: 1, reserve: 2, expires: 1735718395000, seller: 2, category: 10, began: 1735718392000, notes: a}
      - {auction: 123, bidder: 2, price: 90000000, channel: channel-6, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718394500, extra: cocoa, item: item123, description: d, opening: 1, reserve: 2, expires: 1735718394000, seller: 1, category: 10, began: 1735718391000, notes: a}
