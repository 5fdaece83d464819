# Sourced by the tests of the hooks, in an empty folder. Makes `hooks`, a git
# repository with this project's hooks, and enters `project`, which uses them.
#
# A second build would double the time that the tests take. So in `hooks`,
# scripts/build notes its call in `builds` and copies the linter under test.

root=$1 venv=$2 linter=$3 top=$PWD
export HOME=$top PRE_COMMIT_HOME=$top/store GIT_CONFIG_NOSYSTEM=1
export GIT_CEILING_DIRECTORIES=${top%/*}
git config --global user.name test
git config --global user.email test@example.invalid
git config --global init.defaultBranch main

mkdir hooks
cp -r "$root/.pre-commit-hooks.yaml" "$root/CMakeLists.txt" "$root/pyproject.toml" "$root/scripts" hooks
cat >hooks/scripts/build <<END
#!/bin/sh
echo "\${GIT_INDEX_FILE-}built" >>"$top/builds"
bin=\$(dirname "\$0")/../build/bin
mkdir -p "\$bin" && cp "$linter" "\$bin"
[ ! -e "$top/slow" ] || sleep 2
[ ! -e "$top/interrupt" ] || kill -KILL \$PPID
[ ! -e "$top/break" ] || { echo "no space left"; exit 1; }
END
git -C hooks init -q && git -C hooks add . && git -C hooks commit -qm hooks

# The linter under test is on the path, but is not of the revision of `hooks`.

git init -q project
cd project
"$venv/pre-commit" install

# Usage: use HOOK...     Each is a YAML mapping without its braces.
use() {
  printf 'repos:\n- repo: "file://%s"\n  rev: "%s"\n  hooks:\n' \
    "$top/hooks" "$(git -C "$top/hooks" rev-parse HEAD)" >.pre-commit-config.yaml
  printf '  - {%s}\n' "$@" >>.pre-commit-config.yaml
  git add .pre-commit-config.yaml
}

# Usage: attempt TITLE [ARGUMENT OF git commit]...
attempt() {
  echo "== $1"
  if git commit -qm "$@" 2>&1; then echo "-> committed"; else echo "-> blocked"; fi
}
