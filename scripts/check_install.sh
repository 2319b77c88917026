#!/bin/sh
# Checks that envtune does its main job away from this checkout, for a user with an empty home.
#   check_install.sh FILE.deb | FILE.tar.gz    unpacks the package
#   check_install.sh file:///PATH/TO/REPO      clones, builds and installs it, then deletes the clone
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/any folder"

fail() {
  echo "$origin: $1" >&2
  exit 1
}

origin=${1:-}
case $origin in
  *.deb)
    apt-get install --simulate -qq "$(realpath "$origin")" >/dev/null || fail "its dependencies cannot be met"
    dpkg-deb --extract "$origin" "$work/root"
    mv "$work/root/usr" "$prefix"
    ;;
  *.tar.gz)
    mkdir "$prefix"
    tar -xzf "$origin" -C "$prefix" --strip-components=1
    ;;
  *://*)
    git clone --quiet "$origin" "$work/clone"
    env -u SUDO_USER "$work/clone/scripts/quickstart.sh"
    cmake --install "$work/clone/build" --prefix "$work/installed" >/dev/null
    rm -rf "$work/clone"
    mv "$work/installed" "$prefix"
    ;;
  *) echo "usage: $0 FILE.deb | FILE.tar.gz | GIT_URL" >&2 && exit 2 ;;
esac

[ -z "$(find "$prefix" -type l)" ] || fail "it holds links, which may lead back to the checkout"
for file in share/man/man1/envtune.1 share/bash-completion/completions/envtune \
  share/doc/envtune/docs/tutorial.md share/envtune/slurm/sweep.sbatch; do
  [ -s "$prefix/$file" ] || fail "$file is missing"
done

cuda="with the CUDA workloads"
if [ ! -x "$prefix/libexec/envtune/envtune-bench-cuda" ]; then
  cuda="WITHOUT the CUDA workloads"
  case $origin in
    *-no-cuda.tar.gz | *~nocuda_*.deb | *://*) ;;
    *) fail "the CUDA workloads are missing" ;;
  esac
fi

cd "$work"
as_new_user() {
  env -i HOME="$work" PATH="$prefix/bin:/usr/bin:/bin" LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}" "$@"
}
# succeeds COMMAND...: keeps the output in the file `log`, and shows it after a failure.
succeeds() {
  as_new_user "$@" </dev/null >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "this failed: $*"; }
}

as_new_user envtune --version
as_new_user envtune trace --json -- bench startup 2>/dev/null | grep -q '"read_by"' || fail "trace saw nothing"

# The installed tutorial goes from doctor to tune's answer, its report and recheck.
# shellcheck disable=SC2016  # The backticks are Markdown's.
sed -n '/^```sh$/,/^```$/{/^```/!p;}' "$prefix/share/doc/envtune/docs/tutorial.md" >tutorial.sh
succeeds bash -e tutorial.sh
cd envtune-tutorial
grep -q '^export ' tuned || fail "tune found no answer"
grep -q '<svg' envtune-report.html || fail "the report has no chart"

succeeds envtune resume frames.jsonl --save new.env
echo MALLOC_TOP_PAD_=0 >old.env
succeeds envtune compare old.env new.env --max-loss 5 -- perl frames.pl
succeeds envtune runs
grep -q frames.pl "$work/log" || fail "runs does not list the saved runs"
succeeds envtune doctor --html doctor.html
grep -q '</html>' doctor.html || fail "doctor wrote no page"

# listed_under HEADING: of a --help on stdin, the commands or long options that it lists under that heading.
listed_under() {
  sed -n "/^$1\$/,/^\$/s/^  \(-., \)\?\([a-z-]\+\).*/\2/p"
}

# offered LINE: what the installed script for bash completes that line with.
offered() {
  # shellcheck disable=SC2016  # The inner bash expands these.
  as_new_user bash -c '. "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _envtune envtune "${1##* }"; printf "%s\n" "${COMPREPLY[@]}"' \
    "$prefix/share/bash-completion/completions/envtune" "$1" 2>/dev/null
}

# manual_of COMMAND: its part of the man page, and the parts that are about all commands, without escapes.
manual_of() {
  sed 's/\\[&]//g; s/\\-/-/g' "$prefix/share/man/man1/envtune.1" |
    awk -v name="$1" '/^\.SS/ { getline; shown = $2 == name } /^\.SH/ { shown = 1 } shown'
}

commands=$(as_new_user envtune --help | listed_under Commands)
[ -n "$commands" ] || fail "--help lists no command"
for command in $commands; do
  offered "envtune " | grep -qx "$command" || fail "completion lacks $command"
  offered "envtune $command --" >completions.txt
  manual_of "$command" >manual.txt
  grep -q "^envtune $command\b" manual.txt || fail "the man page lacks $command"
  for option in $(as_new_user envtune "$command" --help | listed_under Options); do
    grep -qx -e "$option" completions.txt || fail "completion lacks $command $option"
    grep -qE "^(-., )?$option( |\$)" manual.txt || fail "the man page lacks $command $option"
  done
done
echo "$origin works, $cuda."
