"""Makes runs as `tessera bench --json` writes them, with round figures."""


def timing(seconds):
    """A word in place of a number is a status."""
    if isinstance(seconds, str):
        return {"status": seconds, "seconds": None}
    return {"status": "ok", "seconds": seconds}


def case(line, tessera=1e-6, peers=(2e-6,), **fields):
    """By default Tessera runs at 8 Gflop/s, the peer at 4 and the limit at 16."""
    routine, letters, *sizes = line.split()
    return {
        "routine": routine,
        "letters": letters,
        "sizes": [int(size) for size in sizes],
        "flops": 8000,
        "bytes": 3000,
        "tessera": timing(tessera),
        "peers": [timing(seconds) for seconds in peers],
        "baseline": None,
        "ratio": None,
        "limit_seconds": 5e-7,
    } | fields


def run(*cases, paths=("/usr/lib/libopenblasp-r0.3.so",), **fields):
    return {
        "format": 1,
        "version": "1.2.3",
        "isa": "avx2",
        "cpu": "Example® CPU",
        "batch_invariant": False,
        "threads": 2,
        "peers": [{"name": "libblas.so.3", "path": path} for path in paths],
        "cases": list(cases),
    } | fields
