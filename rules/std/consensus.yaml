pack: consensus
