"""Pages run in process. `AppTest.from_file("app.py")` would render nothing, and pass."""

from pathlib import Path

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).parents[1]


def _script(folder):
    from pathlib import Path

    from elbowroom.ui import shell

    shell.run(Path(folder))


def run_page(name, study):
    """The page called `name`, as a visitor with this study sees it."""
    app = AppTest.from_function(_script, args=(str(ROOT / "pages"),), default_timeout=180)
    app.session_state.study = study
    app.run()
    if name != "overview":
        app.switch_page(str(ROOT / "pages" / f"{name}.py")).run()
    assert not app.exception
    return app
