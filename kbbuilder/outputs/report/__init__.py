"""The explorer: one HTML page, which holds its data in a report and fetches it from `serve`."""

from kbbuilder.outputs.report.page import render_live_page, render_report

__all__ = ["render_live_page", "render_report"]
