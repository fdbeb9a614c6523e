"""Run the `gozero` command of the tree that holds this script, with any Python.

Conda environments hold third-party packages only. Loading the package by its location keeps the
rules and the code at one version, and keeps the host's site-packages out of the environment.
"""

import importlib.util
import sys
from pathlib import Path

root = Path(__file__).resolve().parent.parent
# In a wheel, the workflow lies inside the package.
package = root / "src" / "gozero" if (root / "src").is_dir() else root.parent
spec = importlib.util.spec_from_file_location("gozero", package / "__init__.py")
sys.modules["gozero"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["gozero"])

if __name__ == "__main__":
    sys.exit(importlib.import_module("gozero.cli").main())
