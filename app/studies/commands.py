"""The `study` commands."""

from flask.cli import AppGroup

study = AppGroup("study", help="Make and run blind paired comparisons.")
