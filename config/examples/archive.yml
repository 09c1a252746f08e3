# yaml-language-server: $schema=../settings.schema.json
# An archive, to browse from a folder or to replay.
#   bloomcrawl crawl -c config/examples/archive.yml -o archive https://example.org/
#   bloomcrawl export archive mirror -o copy
#   bloomcrawl export archive wacz -o site.wacz

scope:
  assets: true               # images, scripts, style sheets, fonts and frames, on any host

limits:
  max_body: 1GB              # a longer body is cut and marked

fetch:
  timeout: 10m               # for the whole request, so large files need more than the usual 30s

output:
  warc: true                 # under warc/
  files: true                # under files/HOST/PATH; turn it off to save disk
