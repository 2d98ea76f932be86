"""Studies' results: exporting them, importing votes, planning, and the admin page.

pandas and SciPy load only when a command or page of this package runs.
"""

from flask import Flask

from wordweave.app.results.export_command import export_results
from wordweave.app.results.import_command import import_votes
from wordweave.app.results.plan_command import plan
from wordweave.app.results.views import blueprint
from wordweave.app.studies.commands import study


def init_app(app: Flask) -> None:
    app.cli.add_command(export_results)
    app.cli.add_command(import_votes)
    study.add_command(plan)
    app.register_blueprint(blueprint)
