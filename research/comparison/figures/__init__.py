"""Works out a comparison's figures from a set's decisions, held as arrays."""
