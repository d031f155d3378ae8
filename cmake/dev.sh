#!/usr/bin/env bash
set -euo pipefail

print_usage() {
  cat <<'END'
usage: cmake/dev.sh COMMAND [OPTION...]

Each command first installs the packages that it lacks, and builds what it runs.

  verify   print the table of verdicts     (options of `growcheck verify`)
  test     run the tests                   (options of ctest)
  live     test against real Go            (options of GoogleTest)
  record   record real Go                  (releases; default: all)
  bench    measure the speed               (options of Google Benchmark)
  docs     write docs/verdicts.md again
  package  build a .deb and a tarball      (options of cpack)
  lint     check formats, types and clang-tidy

BUILD_DIR names the build directory (default: build), and CMAKE_OPTIONS is passed to CMake.
END
}

cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}
jobs=$(getconf _NPROCESSORS_ONLN)
libraries=(g++ cmake make libboost-dev libboost-filesystem-dev libcli11-dev
  libgtest-dev librapidcheck-dev libz3-dev nlohmann-json3-dev)

install_packages() (
  local package missing=() as_root=()
  set -- "${libraries[@]}" "$@"
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install your system's packages for these: $*" >&2
    return
  fi
  exec 9<cmake/dev.sh && flock 9 # apt-get fails if another task is running it.
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing with ${as_root:+sudo }apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || echo "apt-get update failed; using the existing package lists." >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
)

configure_build() {
  # shellcheck disable=SC2086  # It contains several arguments.
  cmake -S . -B "$build" --log-level=WARNING ${CMAKE_OPTIONS:-} >&2
}

build_targets() {
  configure_build
  cmake --build "$build" --parallel "$jobs" --target "$@" >&2
}

write_verdicts() {
  local prove=(verify --all --prove --go all --arch amd64 --arch 386) table
  table=$("$build/growcheck" "${prove[@]}") || { echo "$table" >&2 && exit 1; }
  cat >docs/verdicts.md <<END
# Verdicts

What is true of the way Go grows slices, on every release. Each claim is [proved](properties.md#proofs) for all
inputs, or refuted by the smallest counterexample found. A refuted claim is a finding about Go, and no failure.

Go picks a new capacity with a *formula*, and then *rounds* it up to a block of its allocator.
[How Go grows a slice](growth.md) has the rule.

\`cmake/dev.sh docs\` writes this page, from \`growcheck ${prove[*]}\`.

\`\`\`text
$table
\`\`\`
END
}

# The analyser finds little in straight-line tests, and would take most of their time.
run_tidy() {
  local extra_options=()
  [[ ${1#"$PWD"/} != *tests/* ]] || extra_options=('--checks=-clang-analyzer-*')
  clang-tidy-22 --quiet --config-file=.clang-tidy -p "$build" "${extra_options[@]}" "$1"
}

run_linters() {
  find model reference props cli tests "$build/examples" -name '*.[ch]pp' -print0 |
    xargs -0 clang-format --style=file:.clang-format --dry-run --Werror
  shellcheck cmake/dev.sh .ci/run tests/consumers/packages.sh
  mypy --strict --cache-dir "$build/mypy" reference/*.py "$build"/examples/*.py
  gofmt -l props reference | diff /dev/null -
  GO111MODULE=off go vet ./props/source/reader
  export -f run_tidy
  export build
  # shellcheck disable=SC2016  # The inner shell expands it.
  { sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" &&
    echo props/symbolic/solver_missing.cpp; } | awk '!seen[$0]++' |
    xargs -d '\n' -P "$jobs" -n 1 bash -c 'run_tidy "$1"' -
}

run_live_tests() {
  "$build/tests/live_tests" --gtest_list_tests "$@" | grep '^  ' >/dev/null ||
    { echo "No live test matches the options: $*" >&2 && exit 1; }
  seq 0 $((jobs - 1)) | GTEST_TOTAL_SHARDS=$jobs xargs -P "$jobs" -I {} \
    env GTEST_SHARD_INDEX={} "$build/tests/live_tests" --gtest_brief=1 "$@"
}

command=${1:-}
shift || true
case $command in
  verify)
    install_packages
    build_targets growcheck_verify
    status=0
    "$build/cli/growcheck_verify" verify "$@" || status=$?
    echo "Building the other commands into $build/growcheck..." >&2
    log=$(build_targets growcheck 2>&1) || { echo "$log" >&2 && exit 2; }
    exit $status
    ;;
  test)
    install_packages git gnuplot-nox golang-go python3 yaegi
    build_targets all
    # The extra job uses the core of a test that waits for a timeout.
    ctest --test-dir "$build" --parallel $((jobs + 1)) --output-on-failure --no-tests=error "$@"
    ;;
  live)
    install_packages gccgo-12 golang-go python3 yaegi
    build_targets live_tests
    run_live_tests "$@"
    ;;
  record)
    install_packages nodejs python3 qemu-user
    build_targets growcheck write_go_program
    reference/record.py --build "$build" "$@"
    ;;
  bench)
    install_packages libbenchmark-dev python3 time
    build_targets benchmarks
    "$build/tests/benchmarks" --benchmark_enable_random_interleaving=true "$@"
    ;;
  docs)
    install_packages
    build_targets growcheck
    write_verdicts
    ;;
  lint)
    install_packages clang clang-format clang-tidy-22 golang-go libbenchmark-dev libclang-rt-dev mypy shellcheck
    configure_build
    run_linters
    ;;
  package)
    install_packages dpkg-dev file
    build_targets growcheck
    # With any generator but Ninja, cpack would first build the tests too. It does not run Ninja.
    cpack --config "$build/CPackConfig.cmake" -B "$build" -D CPACK_CMAKE_GENERATOR=Ninja "$@"
    ;;
  -h | --help) print_usage ;;
  *) print_usage >&2 && exit 2 ;;
esac
