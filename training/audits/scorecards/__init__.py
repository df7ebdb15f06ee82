"""Accuracy of the whole queue, estimated from the audits."""
