# Installs what the tarball holds.
# Usage: sh install-tree.sh CMAKE BUILD PREFIX
set -e
for component in linter runtime llvm; do
  "$1" --install "$2" --component $component --prefix "$PWD/$3" >/dev/null
done
