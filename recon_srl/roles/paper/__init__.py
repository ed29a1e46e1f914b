"""`roles=paper`: the role model of Titov and Khoddam (2015)."""
