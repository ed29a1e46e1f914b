import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SHELL_TEMPLATES = {
    "sh": "{}",
    "yaml": "cat > corrections.yaml <<END\n{}END\n",
    "python": "python - <<END\n{}END\n",
}


def run_script(script, directory):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        ["sh", "-ec", script], cwd=directory, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def check_documented_rows(markdown, csv_path):
    """Assert that the CSV file has the rows of the table in `markdown`, and return all its rows."""
    header, _, *expected_rows = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in markdown.splitlines() if line[:1] == "|"
    )
    with csv_path.open(encoding="utf-8-sig") as file:
        rows = [[row[column] for column in header] for row in csv.DictReader(file)]
    assert [row for row in expected_rows if row in rows] == expected_rows != []
    return rows


def test_tutorial_commands_produce_documented_output(repository_root, tmp_path):
    """Uses the default pretrained encoder, which the first run downloads."""
    pytest.importorskip("en_core_web_sm")
    (tmp_path / "examples").symlink_to(repository_root / "examples")
    tutorial = (repository_root / "docs/tutorial.md").read_text()
    blocks = re.findall(r"```(\w+)\n(.*?)```", tutorial, re.DOTALL)
    script = "".join(SHELL_TEMPLATES[language].format(code) for language, code in blocks)
    output = run_script(script, tmp_path)
    assert "buy/acquire/purchase" in output
    assert "Teal Software" in output

    rows = check_documented_rows(tutorial, tmp_path / "outputs/deals.csv")
    assert "sold" not in {row[1] for row in rows}
    assert "acquisition.n" in (tmp_path / "outputs/lexicon.csv").read_text()
    assert (tmp_path / "outputs/framenet/frame/Buying.xml").is_file()


def test_readme_commands_produce_documented_table(repository_root, tmp_path):
    pytest.importorskip("en_core_web_sm")
    (tmp_path / "examples").symlink_to(repository_root / "examples")
    introduction = (repository_root / "README.md").read_text().partition("```python")[0]
    run_script("\n".join(re.findall(r"^recon-srl .*--out.*", introduction, re.MULTILINE)), tmp_path)
    check_documented_rows(introduction, tmp_path / "deals.csv")
