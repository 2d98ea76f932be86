"""The researcher's pages. The login guards every path under /admin."""

from flask import Blueprint

from wordweave.app.studies.admin import creating, rater_pages, study_pages

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for pages in (creating, study_pages, rater_pages):
    pages.add_routes(blueprint)
