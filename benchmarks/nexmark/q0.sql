SELECT auction, bidder, price, sent, extra FROM bids
