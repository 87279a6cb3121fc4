"""What staff read across capabilities: the console's lists, audit checks and reconciliation."""
