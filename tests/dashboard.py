"""Pages run in process. `AppTest.from_file("app.py")` would render nothing, and pass."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

# As st.App does. Otherwise a page switch would run the page bare, without the shell around it.
PagesManager.is_pages_directory_enabled = False

ROOT = Path(__file__).parents[1]
_SCRIPT = """
from pathlib import Path
from elbowroom.ui import shell
shell.run(Path(__file__).parent / "pages")
"""


@cache
def _folder():
    """Links between pages are relative to the entry script, so the harness gets the pages beside it."""
    folder = Path(tempfile.mkdtemp()).resolve()
    atexit.register(shutil.rmtree, folder)
    shutil.copytree(ROOT / "pages", folder / "pages")
    (folder / "harness.py").write_text(_SCRIPT)
    return folder


def switch(app, name):
    app.switch_page(f"pages/{name}.py").run()
    assert not app.exception
    return app


def run_page(name, study, **query):
    """The page called `name`, as a visitor with this study sees it."""
    app = AppTest.from_file(_folder() / "harness.py", default_timeout=180)
    app.session_state.study = study
    app.run()
    assert not app.exception
    app.query_params.update(query)
    return app if name == "overview" else switch(app, name)
