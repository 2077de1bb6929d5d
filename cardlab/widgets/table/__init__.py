"""The card table as a widget."""
