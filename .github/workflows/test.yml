name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # The linters' versions, and so their findings, are Debian 12's.
  linux:
    strategy:
      fail-fast: false
      matrix:
        steps: ["", portable]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: debian:12
      options: --privileged # for the tests that mount disks and make namespaces
    defaults:
      run:
        shell: bash
    steps:
      - run: apt-get update && apt-get install --yes git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run ${{ matrix.steps }}
      - uses: actions/upload-artifact@v4
        with:
          name: dist-${{ strategy.job-index }}
          path: dist/

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: >-
          brew install ninja boost simdjson nlohmann-json cli11 sqlite utf8proc xxhash tomlplusplus
          libyaml expat zstd libmd highway googletest
      - name: Build
        run: |
          brew=$(brew --prefix)
          cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$brew/opt/sqlite;$brew/opt/expat;$brew/opt/libmd"
          cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install pytest pyyaml
      - run: python -m pytest tests/end_to_end tests/native

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: ucrt64
          pacboy: >-
            gcc:p cmake:p ninja:p boost:p simdjson:p nlohmann-json:p cli11:p sqlite3:p
            libutf8proc:p xxhash:p tomlplusplus:p libyaml:p expat:p zstd:p libmd:p highway:p gtest:p
      - run: cmake -B build -G Ninja -DPATHS_ALIGN_STATIC=OFF && cmake --build build
      - run: ctest --test-dir build --output-on-failure --no-tests=error
      - uses: actions/setup-python@v5
        id: python
        with:
          python-version: "3.12"
      # In this shell, since the commands need its libraries.
      - run: '"$PYTHON" -m unittest discover --verbose --start-directory tests/native'
        env:
          PYTHON: ${{ steps.python.outputs.python-path }}
