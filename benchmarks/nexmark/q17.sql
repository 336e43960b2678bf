-- key: auction, bid_day
SELECT auction, bid_day,
  COUNT(*) AS total,
  COUNT(*) FILTER (WHERE price < 10000) AS low,
  COUNT(*) FILTER (WHERE price BETWEEN 10000 AND 999999) AS middle,
  COUNT(*) FILTER (WHERE price >= 1000000) AS high,
  MIN(price) AS lowest,
  MAX(price) AS highest,
  AVG(price) AS average,
  SUM(price) AS amount
FROM (SELECT *, CAST(TO_TIMESTAMP_LTZ(sent, 3) AS DATE) AS bid_day FROM bids)
GROUP BY auction, bid_day
