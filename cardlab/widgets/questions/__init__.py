"""What a lesson's questions are made of."""
