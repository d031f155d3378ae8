#!/usr/bin/env python3
"""Prints a real toolchain's GOROOT, or builds a Go program with it and prints the command that runs it.

Toolchains are installed on first use under ~/.cache/growcheck/go, with micromamba or apt-get.
"""

import argparse
import fcntl
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSIONS = """1.8.7 1.9.7 1.10.3 1.11.3 1.12.17 1.13.15 1.14.14 1.15.11 1.16.10 1.17.8 1.18.5 1.19.9
    1.20.14 1.21.13 1.22.12 1.23.12 1.24.13 1.25.10 1.26.3 1.27""".split()

# conda-forge lacks these. A Debian suite holds only the latest patch release, so none is named.
DEBIAN_SUITES = {"1.27": "trixie-backports"}
# conda-forge has no go-nocgo of these, and their other packages would pull in a C compiler.
OTHER_PACKAGES = {"1.9.7": "go-core", "1.10.3": "go-core", "1.14.14": "go"}
EMULATORS = {"arm64": "qemu-aarch64", "arm": "qemu-arm", "mips": "qemu-mips"}
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "growcheck" / "go"


def resolve_version(name: str) -> str:
    """Returns the entry of VERSIONS for `name`, such as 1.18, go1.18 or 1.18.5."""
    number = name.removeprefix("go")
    for version in VERSIONS:
        if f"{version}.".startswith(f"{number}."):
            return version
    sys.exit(f"there is no toolchain for {name}; there are {' '.join(VERSIONS)}")


def require_program(program: str) -> str:
    return shutil.which(program) or sys.exit(f"{program} is needed, and is not in PATH")


def install_from_conda(version: str, prefix: Path) -> None:
    package = f"{OTHER_PACKAGES.get(version, 'go-nocgo')}={version}"
    dependency_options = ["--no-deps"] if version in OTHER_PACKAGES else []
    subprocess.run(
        [require_program("micromamba"), "create", "-q", "-y", "-p", str(prefix), "-c", "conda-forge",
         *dependency_options, package],
        check=True, stdout=sys.stderr,
    )


def install_from_debian(version: str, prefix: Path) -> None:
    """Unpacks the packages with a private apt state, so that the system is unchanged."""
    apt = require_program("apt-get")
    mirrors = subprocess.check_output(
        [apt, "indextargets", "--format", "$(REPO_URI)", "Label: Debian"], text=True).split()
    if not mirrors:
        sys.exit(f"go{version} comes from Debian, and apt knows no Debian mirror: run apt-get update")
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as directory:
        state, tree = Path(directory), Path(directory, "tree")
        (state / "lists" / "partial").mkdir(parents=True)
        (state / "sources.list").write_text(
            "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
            f"{mirrors[0]} {DEBIAN_SUITES[version]} main\n")
        options = [f"-oDir::Etc::SourceList={state}/sources.list", "-oDir::Etc::SourceParts=-",
                   f"-oDir::State::Lists={state}/lists", f"-oDir::Cache={state}"]
        for step in (["update"], ["download", f"golang-{version}-go", f"golang-{version}-src"]):
            subprocess.run([apt, "-qq", *options, *step], check=True, cwd=state, stdout=sys.stderr)
        for package in state.glob("*.deb"):
            subprocess.run(["dpkg-deb", "-x", package, tree], check=True)
        (tree / "go").symlink_to(f"usr/lib/go-{version}")
        tree.rename(prefix)


def get_goroot(version: str) -> Path:
    prefix = CACHE / version
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # The live tests run concurrently.
        if not (prefix / "go" / "bin" / "go").exists():
            if sys.stderr.isatty():  # Otherwise it would mix with the program's output.
                print(f"installing go{version} in {prefix}", file=sys.stderr)
            (install_from_debian if version in DEBIAN_SUITES else install_from_conda)(version, prefix)
    return prefix / "go"


def build_program(version: str, arch: str, source: Path, program: Path) -> list[str]:
    """Compiles a file or a directory, and returns the command that runs the result."""
    root = get_goroot(version)
    source, program = source.resolve(), program.resolve()
    environment = os.environ | {
        "GOROOT": str(root), "GOARCH": arch, "GOOS": "js" if arch == "wasm" else "linux",
        "CGO_ENABLED": "0", "GO111MODULE": "off", "GOFLAGS": "", "GOTOOLCHAIN": "local",
    }
    subprocess.run(
        [str(root / "bin" / "go"), "build", "-o", str(program), "." if source.is_dir() else source.name],
        check=True, env=environment, cwd=source if source.is_dir() else source.parent,
    )
    if arch == "wasm":
        return [require_program("node"), str(root / "lib" / "wasm" / "wasm_exec_node.js"), str(program)]
    return [require_program(EMULATORS[arch]), str(program)] if arch in EMULATORS else [str(program)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=resolve_version)
    parser.add_argument("arch", nargs="?")
    parser.add_argument("source", nargs="?", type=Path, help="a .go file, or a package's directory")
    parser.add_argument("program", nargs="?", type=Path, help="the output path")
    arguments = parser.parse_args()
    if arguments.arch is None:
        print(get_goroot(arguments.release))
    elif arguments.program is None:
        parser.error("give a release alone, or with arch, source and program")
    else:
        print(shlex.join(build_program(arguments.release, arguments.arch, arguments.source, arguments.program)))


if __name__ == "__main__":
    main()
