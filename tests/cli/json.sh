#!/bin/sh
# The JSON report, read by a strict parser.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

if ! command -v python3 >/dev/null; then
    echo 'skipped: needs python3'
    exit 77
fi

# A quote, a backslash, controls, two good characters, then five kinds of bad UTF-8.
name=$(printf './"\\\n\001 \303\251\360\237\230\200 \377 \300\257 \355\240\200 \364\220\200\200 \342\202')
cp "$FAULTY_PEER" "$name"
cat >list <<'END'
dtrmv LNU 10
dtrmv LNN 10
zhemm RU 3 4
strmv LNN 10
ssymv_into U 10
ctbmv_dia UCN 10 2
END
bench 0 list --json --threads 1 --peer "$GOOD_PEER" --peer "$name"

python3 - <<'END' || fail 'the report is not as documented'
import json, math, os

def refuse(token):
    raise ValueError(token)

report = json.load(open("out", encoding="utf-8"), parse_constant=refuse)
assert list(report) == ["format", "version", "isa", "cpu", "batch_invariant", "threads", "peers",
                        "cases"]
assert report["batch_invariant"] is False
assert report["format"] == 1 and report["threads"] == 1
assert report["version"].count(".") == 2 and report["isa"] and report["cpu"]

good, faulty = report["peers"]
assert good == {"name": os.environ["GOOD_PEER"], "path": os.path.realpath(os.environ["GOOD_PEER"])}
assert faulty["name"] == './"\\\n\x01 \xe9\U0001f600 ? ?? ??? ???? ??'.replace("?", "\ufffd")

cases = report["cases"]
assert [(c["routine"], c["letters"], c["sizes"], c["flops"], c["bytes"]) for c in cases] == [
    ("dtrmv", "LNU", [10], 2 * 45, 8 * (45 + 10)),
    ("dtrmv", "LNN", [10], 2 * 55, 8 * (55 + 10)),
    ("zhemm", "RU", [3, 4], 8 * 3 * 4 * 4, 16 * (10 + 2 * 12)),
    ("strmv", "LNN", [10], 2 * 55, 4 * (55 + 10)),
    ("ssymv_into", "U", [10], 2 * 100, 4 * (55 + 2 * 10)),
    ("ctbmv_dia", "UCN", [10, 2], 8 * 27, 8 * (27 + 10)),
]
assert [[peer["status"] for peer in c["peers"]] for c in cases] == [
    ["ok", "ok"], ["ok", "wrong"], ["ok", "missing"], ["ok", "failed"], [], []]
assert [c["baseline"] and c["baseline"]["kind"] for c in cases] == [None] * 4 + ["copy", "stream"]
for case in cases:
    assert list(case) == ["routine", "letters", "sizes", "flops", "bytes", "tessera", "peers",
                          "baseline", "ratio", "limit_seconds"]
    assert case["tessera"]["status"] == "ok" and case["limit_seconds"] > 0
    rivals = case["peers"] or [case["baseline"]]
    assert all((rival["seconds"] is None) == (rival["status"] != "ok") for rival in rivals)
    fastest = min(rival["seconds"] for rival in rivals if rival["status"] == "ok")
    assert math.isclose(case["ratio"], fastest / case["tessera"]["seconds"], rel_tol=1e-4)
END

cat >list <<'END'
zcopy - 10
daxpy - 10
sgbmv T 10 2
dspr2 U 10
ctrsm RUNU 3 4
dsyrk LT 4 3
dgemm_invariant NT 2 3 4
END
bench 0 list --json
python3 - <<'END' || fail 'the costs are not as documented'
import json

cases = json.load(open("out"))["cases"]
assert [(c["letters"], c["flops"], c["bytes"]) for c in cases] == [
    ("-", 0, 16 * 10),
    ("-", 2 * 10, 8 * 20),
    ("T", 2 * 44, 4 * (44 + 20)),
    ("U", 2 * 2 * 55, 8 * (55 + 20)),
    ("RUNU", 8 * 6 * 3, 8 * (6 + 12)),
    ("LT", 2 * 10 * 3, 8 * (12 + 10)),
    ("NT", 2 * 24, 8 * (8 + 12 + 6)),
]
assert cases[-1]["baseline"]["kind"] == "usual" and cases[-1]["ratio"] > 0
END

run 1 "$FAULTY_TESSERA" bench dtrmv LNN 9 --json --rounds 1 --seconds 1e-6
holds out '"tessera": {"status": "wrong", "seconds": null}, "peers": [], "baseline": null, "ratio": null'
