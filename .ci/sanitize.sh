#!/bin/sh
# The tests again, under AddressSanitizer and UBSan. Arguments go to CTest.
set -eu
cd "$(dirname "$0")/.."
. scripts/common.sh
. .ci/conda.sh

need_program pwsh powershell
build build-sanitize -DENVTUNE_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-g1 \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld \
  --log-level=WARNING

# Many tests expect a process to fail, and hide its output. So reports go to files, and a sanitizer's
# exit status is one that envtune never has.
reports=$PWD/build-sanitize/reports
rm -rf "$reports"
as_caller mkdir "$reports"
export ASAN_OPTIONS="log_path='$reports/asan':exitcode=99"
export UBSAN_OPTIONS="log_path='$reports/ubsan':exitcode=99:print_stacktrace=1"

status=0
# The browser's tests spend their time in Chromium, and the C++ tests write the same pages.
run_tests build-sanitize --label-exclude 'statistical|browser' "$@" || status=1
.ci/check_skips.sh sanitize build-sanitize || status=1
if grep -rlE 'ERROR: |runtime error: ' "$reports"; then
  cat "$reports"/*
  status=1
fi
exit $status
