version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - lll
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point down the table in docs/architecture.md: only the layers above a package may import it.
    # A new package may import the vocabulary alone until it is named here. Tests, and their aids, are free.
    depguard:
      rules:
        entry-point:
          files:
            - &internal "**/internal/**"
            - "!$test"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/cli$
        adapters:
          files:
            - *internal
            - "!$test"
            - &aids "!**/internal/*/*test/*.go"
            - &entry-point "!**/internal/cli/**"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/discord$
            - pkg: github.com/warpcup/warpcup/internal/web$
            - pkg: github.com/warpcup/warpcup/internal/api$
            - pkg: github.com/warpcup/warpcup/internal/register$
            - pkg: github.com/warpcup/warpcup/internal/store$
            - pkg: github.com/warpcup/warpcup/internal/queue$
            - pkg: github.com/warpcup/warpcup/internal/metrics$
            - pkg: github.com/warpcup/warpcup/internal/folderwatch$
        uses:
          files:
            - *internal
            - "!$test"
            - *aids
            - *entry-point
            - &adapters "!**/internal/{discord,web,api,register,store,queue,metrics,folderwatch}/**"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/contest$
            - pkg: github.com/warpcup/warpcup/internal/worker$
            - pkg: github.com/warpcup/warpcup/internal/doctor$
            - pkg: github.com/warpcup/warpcup/internal/author$
            - pkg: github.com/warpcup/warpcup/internal/profile$
            - pkg: github.com/warpcup/warpcup/internal/tune$
            - pkg: github.com/warpcup/warpcup/internal/sweep$
        pipeline:
          files:
            - *internal
            - "!$test"
            - *aids
            - *entry-point
            - *adapters
            - &uses "!**/internal/{contest,worker,doctor,author,profile,tune,sweep}/**"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/runner$
            - pkg: github.com/warpcup/warpcup/internal/program$
        stages:
          files:
            - *internal
            - "!$test"
            - *aids
            - *entry-point
            - *adapters
            - *uses
            - &pipeline "!**/internal/{runner,program}/**"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/compiler$
            - pkg: github.com/warpcup/warpcup/internal/hostcode$
            - pkg: github.com/warpcup/warpcup/internal/judge$
            - pkg: github.com/warpcup/warpcup/internal/device/cuda$
            - pkg: github.com/warpcup/warpcup/internal/device/cpu$
            - pkg: github.com/warpcup/warpcup/internal/sandbox$
            - pkg: github.com/warpcup/warpcup/internal/advice$
            - pkg: github.com/warpcup/warpcup/internal/serial$
        parts:
          files:
            - *internal
            - "!$test"
            - *aids
            - *entry-point
            - *adapters
            - *uses
            - *pipeline
            - &stages "!**/internal/{compiler,hostcode,judge,device/cuda,device/cpu,sandbox,advice,serial}/**"
          deny:
            - pkg: github.com/warpcup/warpcup/internal/device$
            - pkg: github.com/warpcup/warpcup/internal/election$
            - pkg: github.com/warpcup/warpcup/internal/explain$
            - pkg: github.com/warpcup/warpcup/internal/likeness$
            - pkg: github.com/warpcup/warpcup/internal/plot$
            - pkg: github.com/warpcup/warpcup/internal/toolkit$
        inside-web:
          files: [*internal, "!$test", "!**/internal/web/**"]
          deny:
            - pkg: github.com/warpcup/warpcup/internal/web/
        inside-cpu:
          files: [*internal, "!$test", "!**/internal/device/cpu/**"]
          deny:
            - pkg: github.com/warpcup/warpcup/internal/device/cpu/
    lll:
      line-length: 140
  exclusions:
    presets:
      - std-error-handling
    rules:
      # avo's instructions are meant to read like assembly.
      - path: simd/gen/
        text: dot-imports

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
