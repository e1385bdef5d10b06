"""What the engine, the server and the clients share: the service, its result types and its errors."""
