"""The file formats. Each module declares its `base.Format` records, and `registry` discovers them."""
