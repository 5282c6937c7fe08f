import json
import os
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest

pytest.importorskip("matplotlib", reason="needs the extra 'lab'")
from lanner import lab
from lanner.lab import __main__ as command
from lanner.lab.comparison import TIMES, against, growth_verdict

FIXTURE = Path(__file__).parent / "fixtures" / "results-v1.json"


@pytest.fixture
def tree():
    return json.loads(FIXTURE.read_text())


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "loaded.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return lab.load_results(path)

    return load


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def set_median(tree, scheme, operation, median):
    for timing in tree["speed"]:
        if (timing["scheme"], timing["operation"]) == (scheme, operation):
            timing["median"] = median


def test_the_sizes_are_the_standards():
    sizes = {
        it.scheme: (it.public_key, it.private_key, it.signature)
        for it in lab.load_results(FIXTURE).sizes
    }
    assert sizes["ML-DSA-44"] == (1312, 2560, 2420)
    assert sizes["ML-DSA-65"] == (1952, 4032, 3309)
    assert sizes["SLH-DSA-SHA2-128f"] == (32, 64, 17088)
    assert sizes["falcon-512"] == (897, 1281, pytest.approx(655, abs=1))


def test_less_time_is_called_faster(tree, load):
    assert against(1, 4) == f"4.00{TIMES} faster"
    assert against(4, 1) == f"4.00{TIMES} slower"
    set_median(tree, "Ed25519", "verify", 20)
    set_median(tree, "falcon-512", "verify", 2.5)
    assert f"| 8.00{TIMES} faster | 28.0{TIMES} larger |" in lab.report(load(tree)).markdown()


def test_growth_is_judged_against_n_log_n():
    verdicts = [growth_verdict(ratio).split()[0] for ratio in (1.5, 2.22, 4)]
    assert verdicts == ["less", "about", "more"]


@pytest.mark.parametrize(("excess", "warned"), [(1.05, False), (2, True)])
def test_a_run_on_a_busy_machine_is_flagged(tree, load, excess, warned):
    for timing in tree["speed"]:
        timing["mean"] = excess * timing["median"]
    assert ("on an idle machine" in lab.report(load(tree)).markdown()) == warned


def test_the_papers_table_1_is_reproduced():
    text = lab.report(lab.load_results(FIXTURE)).markdown()
    assert "| 16 | 5,608.03 | 148.3 | 17.87 | 130.4 | 76.8 | 5.3 |" in text
    assert "| 215 | 8,861.28 | 130.9 | 10.38 | 120.5 | 89.4 | 47.9 |" in text


def test_two_files_side_by_side(tree, load):
    set_median(tree, "solmae-512", "sign", 10)
    first = load(tree)
    set_median(tree, "solmae-512", "sign", 30)
    tree["sizes"] = [it for it in tree["sizes"] if it["scheme"] != "ML-DSA-65"]
    document = lab.report(first, load(tree))
    assert f"| solmae-512 | 10.0 | 30.0 | 3.00{TIMES} slower |" in document.markdown()
    assert "only one file has them: ML-DSA-65" in Page(document.html()).text


def test_text_from_a_file_stays_text_in_a_page_that_stands_alone(load):
    name, processor = r"<b>$\x$|{0}</b>", "<script>1</script> [a](https://example.org) &amp;"
    tree = json.loads(FIXTURE.read_text().replace('"ML-DSA-65"', json.dumps(name)))
    tree["machine"]["processor"] = processor
    document = lab.report(load(tree))
    page = Page(document.html())
    assert name in page.text
    assert processor in page.text
    assert not page.tags & {"b", "script", "link"}
    assert "img" in page.tags
    assert all(address.startswith(("data:image/", "#")) for address in page.addresses)
    assert r"| \<b\>\$\\x\$\|{0}\</b\> |" in document.markdown()
    assert r"\[a\](https\://example.org) \&amp;" in document.markdown()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_another_shell_is_the_same(load, encoding):
    saved = FIXTURE.read_text().replace("\n", "\r\n").encode(encoding)
    assert load(saved) == lab.load_results(FIXTURE)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "bad JSON"),
        (b"\x89PNG\xff\xfe", "bad JSON"),
        (b'{"format": "lanner-comparison", "vers', "bad JSON"),
        (b"[" * 100_000, "bad JSON"),
        (b" " * (2 << 20), "larger than 1 MiB"),
        (b"[1]", "not a result file"),
        (b'{"benchmarks": []}', "not a result file"),
        (b'{"format": "lanner-comparison", "version": 2}', "version 1"),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_foreign_file_is_refused(load, content, words):
    with pytest.raises(lab.ResultError, match=f"loaded.json.*{words}"):
        load(content)


@pytest.mark.parametrize(
    "value",
    [None, 0, -1, True, "\x1b", [], {}, float("nan"), 10**400],
    ids=lambda value: repr(value)[:8],
)
def test_a_damaged_value_is_named(tree, load, value):
    for parent, key, where in [
        (tree["speed"][3], "median", r"speed\[3\].median"),
        (tree["lengths"][0], "bins", r"lengths\[0\].bins"),
        (tree["machine"], "processor", "machine.processor"),
    ]:
        sound, parent[key] = parent[key], value
        with pytest.raises(lab.ResultError, match=f"damaged: results.{where} should be"):
            load(tree)
        parent[key] = sound


def test_a_missing_entry_is_refused_or_harmless(tree, load):
    lists = [tree["sizes"], tree["speed"], tree["scaling"], tree["scaling"][1]["points"]]
    lists += [tree["lengths"], tree["degrees"]["short_messages"], tree["phases"][-1]["timings"]]
    refused = 0
    for entries in lists:
        for position in range(len(entries)):
            entry = entries.pop(position)
            try:
                lab.report(load(tree)).markdown()
            except lab.ResultError:
                refused += 1
            entries.insert(position, entry)
    assert refused > 100


@pytest.mark.skipif(os.name != "posix", reason="the stand-in benchmark is a script")
def test_one_command_writes_all_three_files_and_never_over_old_ones(tmp_path, capsys, monkeypatch):
    crown = lab.check_crown(lab.crown("solmae-512", seed=b""))
    monkeypatch.setattr(command, "standard_checks", lambda seed: {"A crown.": [crown]})
    bench, folder = tmp_path / "bench", tmp_path / "new" / "folder"
    bench.write_text(f'#!/bin/sh\n[ "$*" = "compare --quick" ] && cat "{FIXTURE}"\n')
    bench.chmod(0o755)
    words = ["compare", "--bench", str(bench), "-o", str(folder)]
    assert command.main([*words, "--quick"]) == 0
    assert crown.p_text in Page((folder / "report.html").read_text("utf-8")).text
    assert "| falcon-512 |" in (folder / "tables.md").read_text("utf-8")

    assert command.main([*words, "--quick"]) == 2
    assert "--force" in capsys.readouterr().err
    assert command.main([*words, "--force"]) == 2
    assert "benchmarks failed" in capsys.readouterr().err
    bench.write_text("#!/bin/sh\necho another program\n")
    assert command.main([*words, "--force"]) == 2
    assert "not a result file" in capsys.readouterr().err
    assert (folder / "results.json").read_bytes() == FIXTURE.read_bytes()


def test_check_prints_each_verdict_and_a_failure_sets_the_status(tmp_path, monkeypatch, capsys):
    right = lab.Check("sound", "none", 0.5, lambda axes: None)
    wrong = lab.Check("planted", "none", 0.0, lambda axes: None)
    monkeypatch.setattr(command, "standard_checks", lambda seed: {"A.": [right], "B.": [wrong]})
    assert command.main(["check", "-o", str(tmp_path)]) == 1
    verdicts = capsys.readouterr().out.splitlines()[:2]
    assert verdicts == ["sound    p = 0.5      passes", "planted  p < 1e-12    FAILS"]
    assert "| FAILS |" in (tmp_path / "tables.md").read_text("utf-8")


def test_the_command_names_what_is_missing(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for words, cause in [
        (["compare"], "source tree"),
        (["report", "absent.json"], "absent.json"),
        (["report", sys.executable], "not a result file"),
    ]:
        assert command.main(words) == 2
        assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
