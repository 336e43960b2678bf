-- key: bid_day
SELECT bid_day,
  COUNT(*) AS total,
  COUNT(*) FILTER (WHERE price < 10000) AS low,
  COUNT(*) FILTER (WHERE price BETWEEN 10000 AND 999999) AS middle,
  COUNT(*) FILTER (WHERE price >= 1000000) AS high,
  COUNT(DISTINCT bidder) AS bidder_total,
  COUNT(DISTINCT bidder) FILTER (WHERE price < 10000) AS bidder_low,
  COUNT(DISTINCT bidder) FILTER (WHERE price BETWEEN 10000 AND 999999) AS bidder_middle,
  COUNT(DISTINCT bidder) FILTER (WHERE price >= 1000000) AS bidder_high,
  COUNT(DISTINCT auction) AS auction_total,
  COUNT(DISTINCT auction) FILTER (WHERE price < 10000) AS auction_low,
  COUNT(DISTINCT auction) FILTER (WHERE price BETWEEN 10000 AND 999999) AS auction_middle,
  COUNT(DISTINCT auction) FILTER (WHERE price >= 1000000) AS auction_high
FROM (SELECT *, CAST(TO_TIMESTAMP_LTZ(sent, 3) AS DATE) AS bid_day FROM bids)
GROUP BY bid_day
