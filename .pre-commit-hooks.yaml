# docs/pre-commit.md explains these.

- id: cuda-access-lint
  name: cuda-access-lint
  description: Finds slow and faulty memory accesses in CUDA code.
  entry: scripts/pre-commit --allow-incomplete
  language: script
  files: &sources \.(cu|cuh|c|cpp|cc|cxx|c\+\+|C|h|hpp|hh|hxx|inl|inc|ipp|tpp)$
  # The linter uses every core itself, and reports a header's findings once.
  require_serial: true
  # What could not be analysed does not block a commit, but has to be seen.
  verbose: true

- id: cuda-access-lint-fix
  name: cuda-access-lint --fix
  description: Applies cuda-access-lint's safe fixes, and reports what is left.
  entry: scripts/pre-commit --allow-incomplete --fix
  language: script
  files: *sources
  require_serial: true
  verbose: true
