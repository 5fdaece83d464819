# A tag such as v0.2.0 becomes a release with the wheel, the tarball and the .deb.
name: release

on:
  push:
    tags: ['v*']

permissions:
  contents: write

jobs:
  packages:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7

      - name: Check that the tag names this version
        shell: bash
        run: |
          grep -F "project(cuda-access-lint VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt

      - name: Build the wheel and the tarball
        run: CONDA_EXE="$CONDA/bin/conda" scripts/package wheel tarball

      - name: Build the .deb on Debian 12
        run: |
          docker run --rm -v "$PWD:/source:ro" -v "$PWD/build/packages:/packages" debian:12 bash -ec '
            apt-get update -qq && apt-get install -y -qq git python3-venv
            git config --global --add safe.directory "*"
            git clone -q /source /checkout
            cp "$(/checkout/scripts/package deb)" /packages'

      - name: Try the wheel with glibc 2.28 and no compiler
        run: |
          docker run --rm -v "$PWD:/source:ro" python:3.11-slim-buster sh -ec '
            pip install /source/build/packages/*.whl
            cp /source/examples/matmul.cu . && cuda-access-lint --fix matmul.cu
            grep threadX matmul.cu'

      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md build/packages/*
