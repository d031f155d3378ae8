#!/usr/bin/env bash
# Unpacks the packages that `cmake/dev.sh package` left in the given directory, away from the checkout.
# Checks that the tarball is self-contained, and runs `verify --prove` and each kind of `check` from it.
set -euo pipefail
built=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/../..")
version=$(sed -n 's/^project(growcheck VERSION \([0-9.]*\).*/\1/p' "$checkout/CMakeLists.txt")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"

exit_with_error() {
  echo "$1" >&2
  exit 1
}

dpkg-deb -x "$built/growcheck_${version}_"*.deb deb
mkdir tarball
tar -xzf "$built/growcheck-$version-"*.tar.gz -C tarball --strip-components=1
diff -r deb/usr/bin tarball/bin
test -s tarball/share/doc/growcheck/docs/checking.md
! grep -rlF "$checkout/" deb tarball || exit_with_error "Those files name the checkout."
for prefix in deb/usr tarball; do
  for holder in 'Boost Software License' 'Microsoft Corporation' 'Emil Eriksson' \
    'University of Cincinnati' 'Niels Lohmann'; do
    grep -rqF "$holder" $prefix/share/doc/growcheck/licenses ||
      exit_with_error "No licence notice in $prefix has \"$holder\"."
  done
done

dpkg-deb -f "$built/growcheck_${version}_"*.deb Depends | grep -q libz3
deb/usr/bin/growcheck verify --prove monotonic

# The dynamic loader logs each library that it initialises, also after dlopen.
mkdir bin
ln -s "$work/tarball/bin/growcheck" bin
PATH=$work/bin:$PATH
LD_DEBUG=libs LD_DEBUG_OUTPUT=loader growcheck verify --prove
sed -n 's/.*calling init: //p' loader.* >libraries
! grep -vE "^$work/tarball/|/(ld(64|-linux.*)?|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))\.so[.0-9]*$" libraries ||
  exit_with_error "Those libraries were loaded from outside the tarball."
grep -q "^$work/tarball/.*/libz3" libraries || exit_with_error "The loader's log has no bundled Z3."

test "$(growcheck --version)" = "growcheck $version"
cp "$built"/examples/{goslice,slices}.py .
growcheck check --go 1.22 -- growcheck serve --go 1.22
growcheck vectors --go 1.22 >vectors.csv
growcheck check --file vectors.csv
growcheck check --go "$(go version)" --programs --cases 300 -- go run
growcheck check --go 1.22 --operations --level amortized --cases 300 -- python3 slices.py
growcheck check --go "$(go version)" --source "$(go env GOROOT)"
