"""Inference: the step model's encoder and ranker."""
