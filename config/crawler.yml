# yaml-language-server: $schema=settings.schema.json
# Every setting, at its default but for seeds_file. Copy this file, change what you need, and run:
#   bloomcrawl crawl -c FILE
# Paths are relative to this file. ${NAME} takes a value from the environment.

seeds: []                    # URLs; a bare host name means https, or http on loopback
seeds_file: ../seeds.txt     # one URL a line; this one is the demo's, so change or delete it in a copy
# user_agent: mybot/1.0 (+https://example.org/bot)   # its first word is the name matched in robots.txt
threads: 64                  # requests at once, over all hosts

scope:
  mode: host                 # prefix | host | domain | any
  include: []                # regular expressions; if there are any, a link must match one
  exclude: []                # for example ['\.pdf$', '/calendar/']
  assets: false              # also images, scripts, style sheets and what CSS refers to, on any host
  check_external: false      # ask once for each link that leaves the scope; never follow it
  allow_private: false       # otherwise only a seed's own host may be a loopback or private address
  ignore_params: [utm_*, gclid, fbclid, jsessionid, phpsessid]   # left out when URLs are compared
  traps: true                # refuse paths that repeat themselves, and URLs over 4 KB
  unsafe_links: false        # where credentials are sent, also follow links that sign out, edit or delete
  learn: true                # hold back families of URLs that samples show to bring no new page
  first: []                  # regular expressions; matching URLs go before all others, the earlier pattern first
  keep: []                   # if any: only pages that match get content and are exported; others give their links

limits:
  max_pages:                 # lines of pages.jsonl, exactly, across resumes
  max_depth:                 # a seed is 0; a redirect adds nothing
  max_pages_per_host:
  max_time:                  # for each run, such as 2h
  max_body: 20MB             # decoded; a longer body is cut and marked

politeness:
  delay: 200ms               # between request starts on one host; Crawl-delay can only raise it
  per_host: 2                # requests at once
  per_address: 8             # requests at once to one IP address, over all its names
  robots: true               # obey robots.txt, meta robots and X-Robots-Tag
  nofollow: true             # follow no link of a page that says nofollow; robots: false turns this off too
  sitemaps: true             # read the sitemaps that robots.txt names, or else /sitemap.xml

fetch:
  timeout: 30s               # for the whole request
  retries: 3                 # after waits of 1s, 2s, 4s...
  outage_wait: 10m           # how long a host that has answered may stay down until it is parked
  headers: {}                # sent only to the seeds' hosts, as in {Authorization: "Bearer ${TOKEN}"}
  proxy:                     # as in http://HOST:3128, socks5://HOST or socks5h://HOST; if empty, that of HTTPS_PROXY and the like
  ca_file:                   # more trusted certificates, in PEM
  client_cert:               # for sites that ask for one: PEM, or PKCS #12
  client_key:                # its key in PEM, if that is in another file
  client_cert_password:      # for PKCS #12, as ${NAME}
  auth: []                   # as in [{origin: "https://example.org", basic: "ann:${PASSWORD}"}]
  cookies_file:              # a Netscape cookies.txt
  login: {}                  # a form, as in {url: URL, fields: {user: ann, pass: "${PASSWORD}"}, signed_in: "#logout"}

render:
  mode: "off"                # off | auto | always: run pages in the installed browser. --render means auto
  browser:                   # a path; by default the Chromium, Chrome or Edge that is installed
  tabs: 4                    # pages at once
  timeout: 30s               # for one page, not counting waits for politeness
  wait_for:                  # a CSS selector
  click:                     # a CSS selector, pressed again and again while the page changes
  scroll: false              # to the end, again and again while the page grows
  screenshots: false         # under screenshots/

dedup:
  mode: exact                # exact never loses a URL; bloom believes the filter and skips a disk read
  expected_urls: 1000000     # the filter's first size; it grows
  false_positive_rate:       # 0.001 in exact mode, 0.000001 in bloom mode
  stripes: 64
  pages: "off"               # off | mark | skip: pages with the same content. --skip-duplicates means skip

checkpoint:
  interval: 30s              # of the filter; pages are committed ten times a second or more

output:
  # dir: crawl               # the default is in the working directory
  links: false               # add each page's links to its line
  audit: false               # add what the report's rules need: fragments, link words, descriptions
  text: false                # add its main content as text
  markdown: false            # and as Markdown, which also goes to one file a page under markdown/
  markdown_links: true       # false keeps only a link's words
  content:                   # a CSS selector for text and Markdown; by default the main content
  remove:                    # a CSS selector for what to leave out of them
  metadata: false            # author, dates and more, in each line and as front matter
  documents: false           # with text or markdown: also from PDF, plain text and Markdown bodies
  extract: {}                # field names and CSS selectors, as in {heading: h1}
  warc: false                # an archive under warc/
  files: false               # bodies under files/HOST/PATH

check:                       # the flags of the check command; report obeys the first two
  ignore: []                 # regular expressions for the findings to leave out
  skip: []                   # rules to turn off, such as missing_description
  external: false            # also ask for the links that leave the site
  fail_on: error             # error | warning
  format: text               # text | json | junit | github | markdown
  baseline:                  # an earlier check's JSON, whose findings fail nothing
  base_url:                  # where a folder will be published
  clean_urls: false          # its host gives about.html for /about
  moved_from:                # a crawl of the site before it moved

monitor:
  port:                      # a live page and /metrics, on loopback; 0 takes any free port
