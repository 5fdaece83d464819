# clangd with the checks linked in.
