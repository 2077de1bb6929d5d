"""Questions, buttons and prose, for a lesson to build on."""
