# An audit: broken links, redirect chains, repeated titles and more.
#   bloomcrawl crawl -c config/examples/audit.yml -o audit https://example.org/
#   bloomcrawl report audit

scope:
  assets: true               # find broken images, scripts and style sheets too
  check_external: true       # ask once for each link that leaves the site; false stays on it

fetch:
  timeout: 15s               # so that dead outward links do not hold the audit up
  retries: 1

output:
  links: true                # lets the report name every page that holds a broken link
