name: q18
description: Each bidder's last bid in each auction.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - {op: running, by: [bidder, auction], values: {newest: max(sent)}}
  - {op: filter, keep: sent == newest}
  - {op: select, columns: [auction, bidder, price, channel, url, sent, extra]}
targets:
  - {topic: nexmark.result, key: "{bidder: bidder, auction: auction}", key_format: json}
