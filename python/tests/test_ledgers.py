"""The command checks the records that a standard reader sees, and every interface agrees."""

import base64
import collections
import csv
import io
import json
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lanner
import lanner.arrow
from lanner._lanner import run_command

MESSAGES = ["pay 1", "", " a ", "a,b;c\td", '"', 'say "a"', "a\nb", "a\r\nb\r", '",\n"', "né"]
NOISE = ['"', '"', '""', ' "', '" ', ",", ";", "\t", "\n", "\r", "\r\n", " ", "x", "\ufeff"]


@pytest.fixture
def verify_ledger(tmp_path, capfd):
    """Runs the command on a ledger's text, and gives its status, results and complaint."""

    def run(text, *options):
        (tmp_path / "ledger").write_bytes(text.encode())
        status = run_command(
            ["lanner", "verify-batch", "--json", "-j1", str(tmp_path / "ledger"), *options]
        )
        printed, complaint = capfd.readouterr()
        return status, [json.loads(line) for line in printed.splitlines()], complaint

    return run


def random_rows(dice, columns, delimiter, signatures):
    """Rows as a standard writer gives them, some with a row in their memo, and then damaged."""

    def row(memo):
        message = dice.choice(MESSAGES)
        signed = message if dice.random() < 0.8 else "pay 1"
        cells = {"memo": memo, "message": message, "signature": signatures[signed]}
        text = io.StringIO()
        quoting = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=delimiter, quoting=quoting).writerow(map(cells.get, columns))
        return text.getvalue().removesuffix("\r\n") + dice.choice(["\n", "\r\n", "\r"])

    def memo():
        return "".join(dice.choice([*NOISE, row("x")]) for _ in range(dice.randrange(4)))

    text = "".join(row(memo()) for _ in range(dice.randint(1, 4)))
    for _ in range(dice.choice([0, 1, 1, 2, 3])):
        places = [0] + [i + 1 for i, character in enumerate(text) if character in NOISE]
        at = dice.choice(places)
        text = text[:at] + dice.choice(["", *NOISE]) + text[at + dice.randrange(2) :]
    return text


def status_of(public, record):
    try:
        digits = "".join(record["signature"].split())
        public.verify(bytes.fromhex(digits), record["message"].encode())
    except ValueError:
        return "error"
    except lanner.InvalidSignature:
        return "invalid"
    return "ok"


def test_the_records_checked_are_those_that_pythons_csv_sees(key, public, verify_ledger, tmp_path):
    public.save(tmp_path / "a.pub")
    options = ["-p", str(tmp_path / "a.pub"), "-e", "hex", "--message-encoding", "text"]
    signatures = {message: key.sign(message.encode()).hex() for message in MESSAGES}
    dice, seen = random.Random(0), collections.Counter()
    for _ in range(1500):
        columns, delimiter = dice.sample(["memo", "message", "signature"], 3), dice.choice(",;\t")
        text = delimiter.join(columns) + "\n" + random_rows(dice, columns, delimiter, signatures)
        status, results, complaint = verify_ledger(text, *options)

        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
        next(reader)
        expected, line = [], 2
        try:
            for row in reader:
                if any(cell.strip() for cell in row):
                    is_whole = len(row) == len(columns)
                    record = dict(zip(columns, row, strict=False))
                    expected.append((line, status_of(public, record) if is_whole else "error"))
                line = reader.line_num + 1
        except csv.Error:
            seen["broken"] += 1
            assert (status, "broken quoting" in complaint) == (2, True), text
        else:
            assert results.pop()["records"] == len(expected), text
            assert status == max(["ok", "invalid", "error"].index(it) for _, it in expected), text
        failures = [(result["line"], result["status"]) for result in results]
        assert failures == [it for it in expected if it[1] != "ok"], text
        seen.update(it for _, it in expected)
    assert min(seen[it] for it in ("ok", "invalid", "error", "broken")) > 100


@pytest.mark.parametrize("form", [None, "compressed", "padded"])
@pytest.mark.parametrize(
    ("encoding", "encode"),
    [
        ("hex", lambda data: "\\x" + data.hex()),
        ("base64", lambda data: base64.encodebytes(data).decode()),
        ("base64url", lambda data: base64.urlsafe_b64encode(data).decode().rstrip("=")),
    ],
)
def test_every_interface_gives_the_same_verdicts(
    key, public, verify_ledger, tmp_path, form, encoding, encode
):
    raw, padded = public.to_bytes(), key.sign(b"a", form="padded")
    while len(short := key.sign(b"a")) == len(padded):
        pass
    rows, expected = zip(
        ((raw, short, b"a"), form != "padded"),
        ((raw, padded, b"a"), form is None or form == "padded" or padded[-1] != 0),
        ((raw[1:], short, b"a"), form != "padded"),
        ((public.encode(encoding="der"), short, b"a"), form != "padded"),
        ((raw[1:], short, b"b"), False),
        ((raw[2:], short, b"a"), False),
        strict=True,
    )
    binary = [list(column) for column in zip(*rows, strict=True)]
    assert lanner.verify_batch(*binary, form=form) == list(expected)
    assert lanner.arrow.verify(*map(pa.array, binary), form=form).to_pylist() == list(expected)

    text = [[*map(encode, column), "?"] for column in binary]
    expected, options = [*expected, False], {"form": form, "encoding": encoding}
    assert lanner.verify_batch(*text, **options) == expected
    table = pa.table(text, ["public_key", "signature", "message"])
    assert lanner.arrow.verify(*table.columns, **options).to_pylist() == expected
    pq.write_table(table, tmp_path / "file")
    [batch] = lanner.arrow.verify_parquet(tmp_path / "file", **options)
    assert batch["valid"].to_pylist() == expected
    _, results, _ = verify_ledger(
        json.dumps(table.to_pylist()), "-e", encoding, *(["--form", form] if form else [])
    )
    failed = [result["record"] for result in results[:-1]]
    assert [number not in failed for number in range(1, 8)] == expected
