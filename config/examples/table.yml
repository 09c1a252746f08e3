# yaml-language-server: $schema=../settings.schema.json
# A site as a table: save its pages once, and then try selectors on them with no request.
#   bloomcrawl crawl -c config/examples/table.yml -o shop https://example.org/
#   bloomcrawl learn shop examples.yml > fields.yml
#   bloomcrawl recrawl shop --offline -c fields.yml
#   bloomcrawl export shop csv -o pages.csv

output:
  files: true                # what learn and recrawl --offline read
  extract:
    heading: h1              # learn writes more of these
