# A site as data: Markdown for each page, and fields of your choice.
#   bloomcrawl crawl -c config/examples/data.yml -o data https://example.org/docs/

scope:
  mode: prefix               # stay in the seed's folder; host takes the whole site

output:
  markdown: true             # in each line of pages.jsonl, and one file a page under markdown/
  text: false                # the same content as plain text
  # content: "#content"      # where the content is; by default main, article, or the body without navigation
  extract:                   # these go to "fields" in each line
    heading: h1, h2          # the text of the first match
    description: {selector: "meta[name=description]", attribute: content}
    sections: {selector: "h2, h3", all: true}
