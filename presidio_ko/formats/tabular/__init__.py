"""Tables as data: the rules for whole columns and rows, and the formats that have types."""
