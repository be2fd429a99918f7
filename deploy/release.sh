#!/usr/bin/env bash
# Builds the release archives and their checksums in dist/. It needs Go and git.
# Arguments, such as linux/amd64, choose among the platforms.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# == 0)); then
    set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
fi
version=$(git describe --tags --always --dirty)
if [[ $version == *-dirty ]]; then
    echo "The checkout has changes. The programs will have them, and the files beside them will not." >&2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rm -rf dist
mkdir dist
export CGO_ENABLED=0 GOOS GOARCH

# notices prints the licences of Go and of each module in the program, which ask to travel with it.
notices() {
    {
        echo "Go $(go env GOROOT)"
        go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' . | sort -u
    } | while read -r module folder; do
        find "$folder/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort | while read -r file; do
            printf '\n==== %s: %s\n\n' "$module" "${file##*/}"
            cat "$file"
        done
    done
}

for platform; do
    GOOS=${platform%/*} GOARCH=${platform#*/}
    name=warpcup-$version-${GOOS/darwin/macos}-$GOARCH
    program=$work/warpcup$(go env GOEXE)
    archive=dist/$name.tar.gz
    if [[ $GOOS == windows ]]; then
        archive=dist/$name.zip
    fi
    go build -buildvcs=true -trimpath -ldflags '-s -w' -o "$program" .
    notices >"$work/NOTICES"
    git archive --output "$archive" --prefix "$name/" --add-file "$program" --add-file "$work/NOTICES" HEAD \
        README.md CONTRIBUTING.md LICENSE docs examples challenges deploy ':!*.go'
    echo "$archive"
done

cd dist
if command -v sha256sum >/dev/null; then
    sha256sum warpcup-* >SHA256SUMS
else
    shasum -a 256 warpcup-* >SHA256SUMS
fi
echo dist/SHA256SUMS
