"""What runs inside a worker, around the Django apps."""
