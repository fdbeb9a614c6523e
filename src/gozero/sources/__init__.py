"""Fetching inputs from their publishers."""
