"""Evaluations, comparisons and exports, and the statistics behind them."""
