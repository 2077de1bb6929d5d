"""The engine: cards, chance, and the contract that every game keeps."""
