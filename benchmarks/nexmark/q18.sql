-- key: bidder, auction
SELECT auction, bidder, price, channel, url, sent, extra
FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY bidder, auction ORDER BY ts DESC) AS place FROM bids)
WHERE place = 1
