#!/bin/sh
# The README's test command, with compiler warnings and unexpected skips as errors.
set -eu
cd "$(dirname "$0")/.."
. .ci/conda.sh

need_program pwsh powershell
# The browser tests check the pages' accessibility with axe-core.
need_program npm nodejs
npm install --prefix build-tools/axe-core --prefer-offline --ignore-scripts --no-audit --no-fund --loglevel=error axe-core@4.14.1
scripts/test.sh -DENVTUNE_WERROR=ON
.ci/check_skips.sh test build
