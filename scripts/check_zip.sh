#!/bin/sh
# check_zip.sh FILE.zip FOLDER: unpacks the zip for Windows as FOLDER, and checks that it is whole and needs
# nothing that Windows 10 lacks.
set -eu
zip=$(realpath "$1")
folder=$2

fail() {
  echo "$zip: $1" >&2
  exit 1
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake -E chdir "$work" cmake -E tar xf "$zip"
[ "$(ls "$work")" = "$(basename "$zip" .zip)" ] || fail "it does not hold one folder of its own name"
rm -rf "$folder"
mv "$work"/* "$folder"

[ -z "$(find "$folder" -type l)" ] || fail "it holds links"
for file in bin/envtune.exe libexec/envtune/envtune-probe.exe libexec/envtune/envtune-trace.exe \
  libexec/envtune/envtune-bench-opencl.exe README.md docs/recipes/windows.md share/envtune/knowledge/hip.json share/powershell/envtune.ps1; do
  [ -s "$folder/$file" ] || fail "$file is missing"
done

in_windows='advapi32|iphlpapi|kernel32|msvcrt|mswsock|ntdll|pdh|setupapi|shell32|version|ws2_32'
imports=$(find "$folder" \( -name '*.exe' -o -name '*.dll' \) -exec x86_64-w64-mingw32-objdump -p {} + |
  sed -n 's/^\s*DLL Name: //p' | tr '[:upper:]' '[:lower:]' | sort -u)
if others=$(echo "$imports" | grep -vxE "($in_windows)\.dll"); then
  fail "its programs import DLLs that are not known to be in Windows 10: $others"
fi
echo "$zip is whole, and imports only $(echo "$imports" | xargs)."
