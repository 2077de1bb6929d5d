"""A table and a room of friends: messages, roles, clocks, review and practice."""
