"""Surveying a folder of clips and tracks, here or on a cluster."""

from .folder import FolderSurvey, survey_folder

__all__ = ["FolderSurvey", "survey_folder"]
