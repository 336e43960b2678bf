-- key: category
SELECT category, AVG(won) AS price
FROM (
  SELECT a.category, MAX(b.price) AS won
  FROM bids b JOIN auctions a ON a.id = b.auction AND b.sent BETWEEN a.sent AND a.expires
  GROUP BY a.id, a.category)
GROUP BY category
