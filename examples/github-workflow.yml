# Copy to .github/workflows/cuda-access-lint.yml, and set LINTER_URL.
name: cuda-access-lint

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Where you keep the tarball that scripts/package writes.
  LINTER_URL: https://example.com/cuda-access-lint-0.2.0-linux-x86_64.tar.xz

jobs:
  lint:
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # --changed-since needs the history

      - name: Install the linter and CUDA's headers
        shell: bash
        run: |
          mkdir "$RUNNER_TEMP/linter"
          curl -fsSL "$LINTER_URL" | tar -xJ --strip-components=1 -C "$RUNNER_TEMP/linter"
          echo "$RUNNER_TEMP/linter/bin" >> "$GITHUB_PATH"
          python3 -m pip install --target ~/.local/share/cuda-access-lint \
            nvidia-cuda-runtime nvidia-cuda-crt nvidia-cuda-cccl

      # Fails the job on a finding of high impact. On an old tree, add --baseline=FILE.
      - name: Annotate the pull request
        if: github.event_name == 'pull_request'
        run: >
          cuda-access-lint --format=github --allow-incomplete --min-impact=high
          --changed-since="origin/$GITHUB_BASE_REF"

      # Code scanning keeps track of what is new, so it gets every finding.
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
