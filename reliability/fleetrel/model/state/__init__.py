"""Everything that changes during a replication. A record names those that own it by number."""
