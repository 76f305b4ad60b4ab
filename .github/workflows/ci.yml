name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go test ./...

  check:
    strategy:
      fail-fast: false
      matrix:
        checks: [lint, race, cross fusion release, v3 386 wasm, arm64]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - if: matrix.checks == 'arm64'
        run: sudo apt-get update -q && sudo apt-get install -qy qemu-user
      - run: .ci/check ${{ matrix.checks }}

  archives:
    if: github.ref_type == 'tag'
    needs: [test, check]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: sudo apt-get update -q && sudo apt-get install -qy gcc-aarch64-linux-gnu
      - run: go run ./internal/tool/release "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: archives
          path: dist
