import shutil
import zipfile


def test_wheel_runs_outside_checkout(run_python, repository_root, tmp_path):
    ignored = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__", "build", "outputs", "multirun")
    source = shutil.copytree(repository_root, tmp_path / "source", ignore=ignored)
    run_python("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", source)
    zipfile.ZipFile(next((tmp_path / "dist").iterdir())).extractall(tmp_path)  # first on sys.path
    code = "from recon_srl import cli, conf; print(cli.__file__, conf.__file__); cli.main()"
    output = run_python("-c", code, "train", "data=demo", "roles=deep", "frames=lemma", "--out", "model")
    assert output.split()[:2] == [
        str(tmp_path / "recon_srl" / name) for name in ("cli/__init__.py", "conf/__init__.py")
    ]
    assert "bicycle" in (tmp_path / "model/report.html").read_text()
