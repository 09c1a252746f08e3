# yaml-language-server: $schema=../settings.schema.json
# An audit of a large site, as a crawl that can be resumed. For one command, use: bloomcrawl check URL
#   bloomcrawl crawl -c config/examples/audit.yml -o audit https://example.org/
#   bloomcrawl report audit

scope:
  assets: true               # find broken images, scripts and style sheets too
  check_external: true       # ask once for each link that leaves the site; false stays on it

fetch:
  timeout: 15s               # so that dead outward links do not hold the audit up
  retries: 1

output:
  audit: true                # keeps what the report's rules need
