pack: imitation
