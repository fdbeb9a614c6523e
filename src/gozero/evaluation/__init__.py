"""Metrics, their uncertainty, and baselines."""
