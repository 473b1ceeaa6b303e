name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages.
    container: debian:12
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
        - {java: 17, flags: ""}
        - {java: 25, flags: ""}
        - {java: 17, flags: -Ptestcontainers}
    steps:
    - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates git maven openssl procps
    - uses: actions/checkout@v5
    - uses: actions/setup-java@v5
      with: {distribution: temurin, java-version: "${{ matrix.java }}", cache: maven}
    # The tests install etcd, kube-apiserver and their other tools with it.
    - uses: mamba-org/setup-micromamba@v2
    - run: .ci/run ${{ matrix.flags }}
    - if: matrix.java == 17 && matrix.flags == ''
      uses: actions/upload-artifact@v4
      with: {name: archive, path: cli/target/grantline-*.tar.gz, if-no-files-found: error}

  compose:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    defaults:
      run: {working-directory: compose, shell: bash}
    steps:
    - uses: actions/checkout@v5
    - run: docker compose up --build --detach
    - name: A revocation reaches Prometheus as an alert
      run: |
        await() { for _ in $(seq 150); do curl -fs "$1" | grep "$2" && return; sleep 2; done; false; }
        await 'http://127.0.0.1:9090/api/v1/query?query=sum(grantline_sink_writes_total)%3E0' '"value"'
        docker compose run --rm kubectl delete referencegrant releases -n catalog
        await http://127.0.0.1:9090/api/v1/alerts GrantlineAccessRevoked
    - if: failure()
      run: docker compose logs
