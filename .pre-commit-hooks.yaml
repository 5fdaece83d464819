# docs/pre-commit.md explains these.

- id: cuda-access-lint
  name: cuda-access-lint
  description: Finds slow and faulty memory accesses in CUDA code.
  entry: cuda-access-lint-hook --allow-incomplete --default-impact=high
  language: python
  files: &sources (?i)\.(cuda-access-lint\.yaml|cu|cuda|cuh|cuinc|hip|c|cpp|cc|cxx|c\+\+|h|hpp|hh|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|icc|def)$
  # The linter uses every core itself, and reports a header's findings once.
  require_serial: true
  # What could not be analysed does not block a commit, but has to be seen.
  verbose: true

- id: cuda-access-lint-fix
  name: cuda-access-lint --fix
  description: Applies cuda-access-lint's safe fixes, and reports what is left.
  entry: cuda-access-lint-hook --allow-incomplete --default-impact=high --fix
  language: python
  files: *sources
  require_serial: true
  verbose: true
