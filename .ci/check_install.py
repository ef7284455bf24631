"""Installs the project as a user would, away from the checkout, and drives its server.

python .ci/check_install.py wheel sdist git
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "examples"))

from lsp_client import Client  # noqa: E402


def requirement(source: str, python: Path, scratch: Path) -> str:
    if source == "git":
        return f"git+{ROOT.as_uri()}"
    subprocess.run([python, "-m", "pip", "install", "--quiet", "build"], check=True)
    build = [python, "-m", "build", f"--{source}", "--outdir", scratch / "dist", ROOT]
    subprocess.run(list(map(str, build)), check=True, stdout=subprocess.DEVNULL)
    (file,) = (scratch / "dist").iterdir()
    return str(file)


def check(source: str, scratch: Path) -> None:
    os.chdir(scratch)
    venv.create(scratch / "venv", with_pip=True)
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    wanted = requirement(source, programs / "python", scratch)
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", wanted], check=True)
    report = subprocess.check_output([programs / "lm-lsp", "doctor"], text=True)
    assert str(ROOT / "models") not in report and "extras: none" in report, report
    client = Client([str(programs / "lm-lsp"), "serve"])
    client.initialize({"textDocument": {"diagnostic": {}}})
    document = client.open("She have a seperate room. Thank you very ")
    assert {found["code"] for found in document.diagnostics()} == {"agreement", "spelling"}
    assert document.completions()[0]["label"] == "much"
    assert client.close() == 0
    os.chdir(ROOT)
    print(f"{source} works on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    os.environ.pop("PYTHONPATH", None)
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            check(name, Path(folder))
