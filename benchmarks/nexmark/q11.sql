-- A pause of exactly the gap ends a flow's session, but not Flink's.
SELECT bidder, window_start, window_end + INTERVAL '0.001' SECOND AS window_end, COUNT(*) AS total
FROM TABLE(SESSION(TABLE bids PARTITION BY bidder, DESCRIPTOR(ts), INTERVAL '9.999' SECOND))
GROUP BY bidder, window_start, window_end
