SELECT b.auction, b.bidder, b.price, b.channel, b.url, b.sent, b.extra,
  a.item, a.description, a.opening, a.reserve, a.sent AS began, a.expires, a.seller, a.category, a.extra AS notes
FROM bids b JOIN auctions a ON a.id = b.auction
WHERE a.category = 10
