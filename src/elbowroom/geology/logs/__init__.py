"""Well logs: reading them, matching core to them, filling them and averaging them."""
