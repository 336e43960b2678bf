name: q21
description: Bids with the id of their channel, from its name or else from the address.
source: {topic: nexmark.events}
steps:
  - {op: filter, keep: kind == 'bid'}
  - op: formula
    column: channel_id
    expression: >-
      case lower(channel) when 'apple' then '0' when 'google' then '1' when 'facebook' then '2' when 'baidu' then '3'
      else extract(url, '&channel_id=([^&]*)') end
  - {op: filter, drop: channel_id is null}
  - {op: select, columns: [auction, bidder, price, channel, channel_id]}
targets:
  - {topic: nexmark.result}
