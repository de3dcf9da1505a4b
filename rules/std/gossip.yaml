pack: gossip
