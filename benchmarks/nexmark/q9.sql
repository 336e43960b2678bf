-- key: auction
SELECT auction, item, description, opening, reserve, began, expires, seller, category, notes, bidder, price, sent, extra
FROM (
  SELECT b.auction, b.bidder, b.price, b.sent, b.extra,
    a.item, a.description, a.opening, a.reserve, a.sent AS began, a.expires, a.seller, a.category, a.extra AS notes,
    ROW_NUMBER() OVER (PARTITION BY b.auction ORDER BY b.price DESC, b.sent) AS place
  FROM bids b JOIN auctions a ON a.id = b.auction AND b.sent BETWEEN a.sent AND a.expires)
WHERE place = 1
