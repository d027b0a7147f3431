"""The report: one HTML file that needs no network."""

from kbbuilder.outputs.report.page import render_report

__all__ = ["render_report"]
