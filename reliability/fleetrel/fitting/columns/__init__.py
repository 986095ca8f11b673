"""What life tables and work orders share: labels, units, and the rows that are set aside."""
