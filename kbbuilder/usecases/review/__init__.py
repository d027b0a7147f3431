"""Asks a person about sentences, in the terminal or a spreadsheet, and turns the answers into verdicts."""
