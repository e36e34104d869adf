"""Goals: a language model plans, decides where the step model is unsure, and judges what cheap checks can't."""
