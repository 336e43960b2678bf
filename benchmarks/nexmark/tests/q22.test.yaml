flow: ../q22.yaml
tests:
  - name: twelve events
    input: events.jsonl
    any_order: true
    rows:
      - {auction: 123, bidder: 1, price: 500, channel: Apple, dir1: x, dir2: y, dir3: z}
      - {auction: 123, bidder: 2, price: 2000000, channel: channel-5, dir1: x, dir2: y, dir3: z}
      - {auction: 7, bidder: 2, price: 20001, channel: Apple, dir1: x, dir2: y, dir3: z}
      - {auction: 123, bidder: 2, price: 90000000, channel: channel-6, dir1: x, dir2: y, dir3: z}
      - {auction: 8, bidder: 1, price: 3000000, channel: Google, dir1: x, dir2: y, dir3: z}
      - {auction: 8, bidder: 2, price: 700, channel: Apple, dir1: x, dir2: y, dir3: z}
