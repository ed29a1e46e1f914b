"""`roles=guided`: a reconstruction model with deep functions as its prior."""
