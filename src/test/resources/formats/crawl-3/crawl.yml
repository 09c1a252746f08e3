# The settings in force. Change them with: bloomcrawl resume DIR --set KEY=VALUE
seeds: ["http://a.test/", "http://b.test/b"]
seeds_file: null
user_agent: bloomcrawl/0.1.0
threads: 8
scope:
  mode: host
  include: []
  exclude: []
  assets: false
  check_external: false
  allow_private: false
  ignore_params: ["utm_*", gclid, fbclid, jsessionid, phpsessid]
  traps: true
  unsafe_links: false
limits:
  max_pages: null
  max_depth: null
  max_pages_per_host: null
  max_time: null
  max_body: 20MB
politeness:
  delay: 0s
  per_host: 2
  per_address: 8
  robots: true
  sitemaps: true
fetch:
  timeout: 30s
  retries: 2
  outage_wait: 10m
  headers: {}
  proxy: null
  ca_file: null
  auth: []
  cookies_file: null
  login: {}
  client_cert: null
  client_key: null
  client_cert_password: null
render:
  mode: off
  browser: null
  tabs: 4
  timeout: 30s
  wait_for: null
  scroll: false
  screenshots: false
dedup:
  mode: exact
  expected_urls: 1
  false_positive_rate: 1e-9
  stripes: 1
  pages: off
checkpoint:
  interval: 30s
output:
  dir: crawl
  links: false
  audit: false
  text: false
  markdown: false
  markdown_links: true
  content: null
  remove: null
  metadata: false
  documents: false
  extract: {}
  warc: false
  files: false
monitor:
  port: null
