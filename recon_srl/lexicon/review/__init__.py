"""The review server: the report, with editing turned on."""
