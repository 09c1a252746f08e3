# yaml-language-server: $schema=../settings.schema.json
# What changed: crawl once, and then recrawl as often as you like.
#   bloomcrawl crawl -c config/examples/changes.yml -o watch https://example.org/
#   bloomcrawl recrawl watch
#   bloomcrawl changes watch --diff

output:
  text: true                 # only a change in a page's main text, which has its price, counts
