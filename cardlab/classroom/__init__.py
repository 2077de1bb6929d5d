"""Classes, their marks, and what each user has stored."""
