"""What plugins meet: the hooks, the records that they return, the registry and the loop."""
