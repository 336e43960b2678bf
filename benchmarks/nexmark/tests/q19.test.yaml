flow: ../q19.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 2, price: 90000000, channel: channel-6, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718394500, extra: cocoa, place: 1}
      - {auction: 123, bidder: 2, price: 2000000, channel: channel-5, url: "https://a.example/x/y/z/item.htm?query=1&channel_id=5", sent: 1735718393000, extra: cocoa, place: 2}
      - {auction: 123, bidder: 1, price: 500, channel: Apple, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718392500, extra: cocoa, place: 3}
      - {auction: 7, bidder: 2, price: 20001, channel: Apple, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718393500, extra: cocoa, place: 1}
      - {auction: 8, bidder: 1, price: 3000000, channel: Google, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718402000, extra: cocoa, place: 1}
      - {auction: 8, bidder: 2, price: 700, channel: Apple, url: "https://a.example/x/y/z/item.htm?query=1", sent: 1735718404500, extra: cocoa, place: 2}
