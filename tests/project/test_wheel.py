import shutil
import subprocess
import sys
import zipfile

from tests.support.project import ROOT

INSTALLED_AS = {
    "src/citewatch": "citewatch",
    "flows": "citewatch/flows",
    "tasks": "citewatch/tasks",
    "storage": "citewatch/storage",
}


def test_the_wheel_holds_every_file_under_one_name_and_its_demo_runs_elsewhere(project):
    source, unpacked = project.folder / "source", project.folder / "unpacked"
    for folder in INSTALLED_AS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {
        f"{installed}/{path.relative_to(source / folder).as_posix()}"
        for folder, installed in INSTALLED_AS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted
        wheel.extractall(unpacked)
    assert "citewatch/py.typed" in wanted

    project.env["PYTHONPATH"] = str(unpacked)
    where = "import citewatch.tasks as tasks; print(tasks.__file__)"
    assert project.run("-c", where, command=sys.executable).stdout.startswith(str(unpacked))
    assert "2,340" in project.run("demo", "ケストレル海峡大橋の全長は？").stdout
