"""Version 1 of the gRPC service. `proto/generate.py` makes the modules here from the `.proto` files."""
