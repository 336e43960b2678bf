SELECT auction, bidder, price, sent, label_of(auction % 10000) AS `label` FROM bids
