"""InterPro entries for bare sequences, from InterProScan 5 or 6 or EBI's Matches API."""
