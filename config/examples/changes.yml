# What changed: crawl once, and then recrawl as often as you like.
#   bloomcrawl crawl -c config/examples/changes.yml -o watch https://example.org/
#   bloomcrawl recrawl watch

output:
  text: true                 # each version's text stays in pages.jsonl, to compare
