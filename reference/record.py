#!/usr/bin/env python3
"""Records the results of real Go toolchains in reference/recordings.

The model selects the inputs and predicts which fit in memory. Every recorded result is Go's.
"""

import argparse
import csv
import itertools
import random
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Iterator, NamedTuple

from toolchains import VERSIONS, build_program, resolve_version

REFERENCE_DIRECTORY = Path(__file__).resolve().parent
RECORDINGS = REFERENCE_DIRECTORY / "recordings"
ROW_COUNTS = {"append": 450, "growslice": 700}
LARGE_ROW_COUNT = 24
SMALL_BYTES = 1 << 24
LARGE_BYTES = 1 << 33
OUT_OF_MEMORY = ("out of memory", "cannot map pages", "cannot allocate memory")


class TestCase(NamedTuple):
    size: int
    ptrs: int
    len: int
    cap: int
    add: int
    predicted: int | None  # None for a panic

    def get_allocated_bytes(self) -> int:
        grows = self.predicted is not None and self.len + self.add > self.cap
        return abs(self.predicted or 0) * self.size if grows else 0

    def get_path_key(self) -> tuple[int, ...]:
        """Returns a key that differs between inputs that take different paths through the runtime."""
        needed, predicted = self.len + self.add, self.predicted or 0
        shape = (min(self.size, 2), self.ptrs, needed > self.cap, needed > 2 * self.cap,
                 self.cap >= 256, self.cap >= 1024, self.len >= 1024)
        if self.predicted is None:
            return (-1, min(self.size, 1), needed > 2 * self.cap, min((needed * self.size).bit_length(), 66) // 8)
        if self.get_allocated_bytes() > SMALL_BYTES:
            return (predicted < 0, needed > 2 * self.cap, self.cap >> 30 > 0, predicted - needed < 8192,
                    self.get_allocated_bytes().bit_length() // 4, self.size > 1)
        return (*shape, self.get_allocated_bytes().bit_length() // 2)


def generate_cases(growcheck: Path, version: str, arch: str) -> list[TestCase]:
    lines = subprocess.run(
        [str(growcheck), "vectors", "--go", version, "--arch", arch, "--max-bytes", "unlimited"],
        check=True, capture_output=True, text=True,
    ).stdout.splitlines()
    cases = [
        TestCase(int(r["size"]), int(r["ptrs"]), int(r["len"]), int(r["cap"]), int(r["add"]),
                 None if r["result"].startswith("panic") else int(r["result"]))
        for r in csv.DictReader(lines[1:])
    ]
    # Each recording uses a different sample, so that together they cover the boundary cases.
    cases = list(dict.fromkeys(cases))
    random.Random(version + arch).shuffle(cases)
    return cases


def interleave_paths(pool: list[TestCase]) -> Iterator[TestCase]:
    """Yields `pool` round-robin over path keys, so that a prefix includes the rare paths."""
    cases_by_path: defaultdict[tuple[int, ...], list[TestCase]] = defaultdict(list)
    for test_case in pool:
        cases_by_path[test_case.get_path_key()].append(test_case)
    return (q for group in itertools.zip_longest(*cases_by_path.values()) for q in group if q)


def run_cases(probe: list[str], batch: list[TestCase]) -> list[tuple[TestCase, str]]:
    """Returns the inputs of `batch` with their results, omitting skips and a single input that exhausts memory."""
    lines = "".join(f"append {q.size} {q.ptrs} {q.len} {q.cap} {q.add}\n" for q in batch)
    run = subprocess.run(probe, input=lines, capture_output=True, text=True)
    if run.returncode != 0 and len(batch) == 1 and any(m in run.stderr for m in OUT_OF_MEMORY):
        return []
    if run.returncode != 0:
        raise RuntimeError(f"{' '.join(probe)} failed:\n{run.stderr[:2000]}")
    return [(q, a) for q, a in zip(batch, run.stdout.splitlines(), strict=True) if a != "skip"]


def get_release(version: str) -> str:
    return "go1." + version.split(".")[1]


def save_recording(toolchain: str, arch: str, suffix: str, content: str) -> None:
    """Writes a recording, and deletes those of other patch versions of the same release."""
    for old in RECORDINGS.glob(f"{get_release(toolchain)}.*-{arch}-{suffix}"):
        old.unlink()
    path = RECORDINGS / f"{toolchain.split()[0]}-{arch}-{suffix}"
    path.write_text(content)
    print(path.name, content.count("\n"), "lines")


def record_vectors(build_directory: Path, version: str, arch: str, probe: list[str], toolchain: str) -> None:
    pool = generate_cases(build_directory / "growcheck", version, arch)
    small = [q for q in pool if q.get_allocated_bytes() <= SMALL_BYTES]
    large = [q for q in pool if SMALL_BYTES < q.get_allocated_bytes() <= LARGE_BYTES and q.len <= 1024 and not q.ptrs]
    for via, count in ROW_COUNTS.items():
        command = [*probe, "-via", via]
        rows = run_cases(command, list(itertools.islice(interleave_paths(small), 4 * count)))[:count]
        if via == "growslice":
            # A fresh process each, since 32-bit address space has room for one such array.
            large_rows = (row for q in interleave_paths(large) for row in run_cases(command, [q]))
            rows += itertools.islice(large_rows, LARGE_ROW_COUNT)
        save_recording(toolchain, arch, f"{via}.csv",
             f"# Answers of {toolchain} through {via}\n"
             f"# growcheck-vectors version=1 rows={len(rows)}\ngo,arch,size,ptrs,len,cap,add,result\n"
             + "".join(f"{get_release(version)},{arch},{','.join(map(str, q[:5]))},{result}\n"
                       for q, result in sorted(rows, key=lambda row: row[0][:5])))


def record_programs(build_directory: Path, version: str, arch: str, temp_directory: Path, toolchain: str) -> None:
    minor = int(version.split(".")[1])
    kinds = ["escapes"] if minor >= 24 else []
    if version == VERSIONS[-1]:
        kinds += ["types"]
    for kind in kinds:
        source = temp_directory / "main.go"
        source.write_bytes(subprocess.check_output([build_directory / "tests" / "write_go_program", kind, version, arch]))
        output = subprocess.check_output(build_program(version, arch, source, temp_directory / "program"), text=True)
        save_recording(toolchain, arch, f"{kind}.txt", f"# Output of {toolchain} for write_go_program {kind}\n{output}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("releases", nargs="*", type=resolve_version, help="default: all")
    parser.add_argument("--build", type=Path, default=REFERENCE_DIRECTORY.parent / "build", help="the build directory")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temp_directory:
        for version in arguments.releases or VERSIONS:
            extra_archs = ["arm64", "arm", "mips", "wasm"] if version == VERSIONS[-1] else []
            for arch in ["amd64", "386", *extra_archs]:
                probe = build_program(version, arch, REFERENCE_DIRECTORY / "go" / "probe", Path(temp_directory, "probe"))
                toolchain = subprocess.check_output([*probe, "-version"], text=True).strip()
                record_vectors(arguments.build, version, arch, probe, toolchain)
                if arch not in extra_archs:
                    record_programs(arguments.build, version, arch, Path(temp_directory), toolchain)


if __name__ == "__main__":
    main()
