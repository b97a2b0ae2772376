"""Commands run in process, as from a terminal."""

import sys
from unittest.mock import patch

import pytest

from elbowroom.cli import main


def run_command(*arguments):
    """Returns 0, or the message with which the command was refused."""
    with patch.object(sys, "argv", ["elbowroom", *map(str, arguments)]), pytest.raises(SystemExit) as ended:
        main()
    return ended.value.code
