"""The methods of questions.py."""
