# Copy to .github/workflows/cuda-access-lint.yml. Then give the repository a variable,
# CUDA_ACCESS_LINT_WHEEL, with the URL of the linter's wheel or its path in the repository.
name: cuda-access-lint

on:
  pull_request:
  push:

permissions:
  contents: read

jobs:
  lint:
    if: github.event_name == 'pull_request' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # --changed-since needs the history

      - name: Install the linter
        env:
          WHEEL: ${{ vars.CUDA_ACCESS_LINT_WHEEL }}
        run: |
          python3 -m venv "$RUNNER_TEMP/linter"
          "$RUNNER_TEMP/linter/bin/pip" install "${WHEEL:?set the variable CUDA_ACCESS_LINT_WHEEL}"
          echo "$RUNNER_TEMP/linter/bin" >> "$GITHUB_PATH"

      # Fails the job on a finding of high impact, or of the level in .cuda-access-lint.yaml.
      - name: Annotate the pull request
        if: github.event_name == 'pull_request'
        run: >
          cuda-access-lint --format=github --allow-incomplete --default-impact=high
          --changed-since="origin/$GITHUB_BASE_REF"

      # Code scanning keeps track of what is new, so it gets the whole tree.
      - name: Lint the whole tree
        if: github.event_name == 'push'
        run: |
          cuda-access-lint --format=sarif --allow-incomplete > "$RUNNER_TEMP/lint.sarif" ||
            [ $? = 1 ]

      - name: Upload to code scanning
        if: github.event_name == 'push'
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/lint.sarif
          category: cuda-access-lint
