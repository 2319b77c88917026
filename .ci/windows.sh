#!/bin/sh
# Builds the zip for Windows, and runs the tests on it under Wine. Arguments go to CTest.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. .ci/conda.sh

scripts/windows.sh -DENVTUNE_WERROR=ON -DBUILD_TESTING=ON --log-level=WARNING

export LANG=C.UTF-8
export ENVTUNE_WINDOWS_FOLDER="$PWD/build-windows/Renée's tools"
scripts/check_zip.sh build-windows/envtune-*.zip "$ENVTUNE_WINDOWS_FOLDER"

export ENVTUNE_WINDOWS_PYTHON="$PWD/build-windows/python"
[ -f "$ENVTUNE_WINDOWS_PYTHON/python.exe" ] || conda_install "$ENVTUNE_WINDOWS_PYTHON" --platform win-64 python=3.12

# With no display, Wine must neither offer to install .NET and a browser, nor open its debugger.
export WINEPREFIX="$PWD/build-windows/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='
rm -rf "$WINEPREFIX"
mkdir "$WINEPREFIX"
trap 'wineserver --kill || true' EXIT
# Wine's services stay for all the tests, and would hold on to the output of whoever started them.
{ wineserver --persistent && winecfg -v win10; } >build-windows/wine.log 2>&1 </dev/null ||
  { cat build-windows/wine.log && exit 1; }

status=0
# About one of Wine's processes in 8,000 cannot start, as Linux puts its heap on an address that Windows reserves.
# shellcheck disable=SC2016  # The inner shell expands it.
setarch --addr-no-randomize sh -c '. scripts/common.sh && run_tests "$@"' sh build-windows --timeout 600 "$@" </dev/null ||
  status=1
.ci/check_skips.sh windows build-windows || status=1
exit $status
