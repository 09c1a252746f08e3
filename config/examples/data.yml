# yaml-language-server: $schema=../settings.schema.json
# A site as data: Markdown for each page, and fields of your choice.
#   bloomcrawl crawl -c config/examples/data.yml -o data https://example.org/docs/
#   bloomcrawl export data chunks -o chunks.jsonl

scope:
  mode: prefix               # stay in the seed's folder; host takes the whole site

output:
  markdown: true             # in each line of pages.jsonl, and one file a page under markdown/
  text: false                # the same content as plain text
  # content: "#content"      # where the content is; by default it is found for you
  metadata: true             # author, dates and description
  documents: true            # PDF and plain text too
  extract:                   # these go to "fields" in each line
    heading: h1, h2          # the text of the first match
    # first_image: {selector: img, attribute: src}
    sections: {selector: "h2, h3", all: true}
