version: "2"

run:
  build-tags: [sqlite_fts5, guest]
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions:
        # Terminal output has nowhere to report its own failure.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    exhaustive:
      # A switch over one of our kinds names them all, so that a new kind is noticed wherever it matters.
      # Left out are the kinds of other modules, and those of Event, from which each subscriber picks a few.
      ignore-enum-types: '^([^o]|o[^m])|^omacrew/store/bus\.Kind$'
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005: errors that a person reads are whole sentences.
      checks: [all, -ST1000, -ST1003, -ST1005]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: early-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: unused-parameter
  exclusions:
    rules:
      # Closing a connection or a file that was only read cannot lose data. Writers check Close themselves.
      - linters: [errcheck]
        text: 'Error return value of `.*\.Close` is not checked'

formatters:
  enable: [gofmt, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 4
      shorten-comments: false
      reformat-tags: false
      chain-split-dots: false

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
