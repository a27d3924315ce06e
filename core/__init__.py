"""Surveying, rating and planning. Imports no QGIS and no Qt."""
