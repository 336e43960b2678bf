SELECT auction, bidder, price * 0.908 AS price, sent, extra FROM bids
