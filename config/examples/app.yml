# yaml-language-server: $schema=../settings.schema.json
# A site that scripts build, as Markdown:
#   bloomcrawl crawl -c config/examples/app.yml -o app https://example.org/
render:
  mode: auto                 # only the pages that need a browser get one
  # wait_for: main h1        # if the content comes late
  # click: ".next"           # a button that turns a list's pages
  # scroll: true             # if more loads as the reader scrolls
output:
  markdown: true
