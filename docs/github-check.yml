# A GitHub workflow that shows each new fault of a site in its pull request.
# Copy it to .github/workflows/check.yml, and fill in the three values below.
# Before the first run, record the old faults, and commit that file:
#   bloomcrawl check public --base-url https://example.org/ --format json > known.jsonl
name: Check the site
on: pull_request
permissions:
  contents: read
env:
  BLOOMCRAWL_ARCHIVE: https://example.org/bloomcrawl-0.1.0-linux-x64.tar.gz   # where you keep what scripts/package makes
  SITE_FOLDER: public                                                         # what your build writes
  SITE_URL: https://example.org/                                              # where it is published
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build the site
        run: npm ci && npm run build
      - name: Install bloomcrawl
        run: |
          mkdir "$RUNNER_TEMP/bloomcrawl"
          curl -fsSL "$BLOOMCRAWL_ARCHIVE" | tar xz -C "$RUNNER_TEMP/bloomcrawl" --strip-components 1
          echo "$RUNNER_TEMP/bloomcrawl/bin" >> "$GITHUB_PATH"
      - name: Check
        run: |
          check() { bloomcrawl check "$SITE_FOLDER" --base-url "$SITE_URL" --baseline known.jsonl --format "$1"; }
          check markdown >> "$GITHUB_STEP_SUMMARY" || true
          check github
