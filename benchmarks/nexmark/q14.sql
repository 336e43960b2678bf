SELECT auction, bidder, euros AS price,
  CASE WHEN clock BETWEEN 8 AND 18 THEN 'day' WHEN clock <= 6 OR clock >= 20 THEN 'night' ELSE 'other' END AS shift,
  sent, extra, occurrences(extra, 'c') AS letters
FROM (SELECT *, price * 0.908 AS euros, HOUR(TO_TIMESTAMP_LTZ(sent, 3)) AS clock FROM bids)
WHERE euros > 1000000 AND euros < 50000000
