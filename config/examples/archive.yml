# An archive: WARC files to replay, and plain files to look through.
#   bloomcrawl crawl -c config/examples/archive.yml -o archive https://example.org/

scope:
  assets: true               # images, scripts, style sheets and fonts, on any host

limits:
  max_body: 1GB              # a longer body is cut and marked

fetch:
  timeout: 10m               # for the whole request, so large files need more than the usual 30s

output:
  warc: true                 # under warc/
  files: true                # under files/HOST/PATH; turn it off to save disk
