package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.text.MarkdownText;
import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.pipeline.parse.Charsets;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the text and Markdown from bodies that are not HTML: PDF, plain text and Markdown. Thread-safe. */
public record Documents(Settings.Output settings, boolean comparesPages, PdfReader pdfs) {

    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

    /** The start of a link or a picture in Markdown, if its target is neither a whole URL nor a fragment. */
    private static final Pattern RELATIVE_REFERENCE =
            Pattern.compile("(?:]\\(<?+|]: ++<?+|\\b(?:src|href)=[\"']?+)(?!#|[a-zA-Z]++:)");

    /**
     * A character takes two bytes in the text, and up to four in the Markdown if it is escaped. In the line it takes up
     * to six, and the line is copied as it grows.
     */
    private static final int BYTES_PER_CHARACTER = 24;

    /**
     * What one document gave. What was not asked for, or is not there, is null.
     *
     * @param mainText for telling copies
     * @param cut only its start could be read
     * @param error why nothing could be read
     */
    public record Content(
            @Nullable String title,
            @Nullable String text,
            @Nullable String markdown,
            @Nullable MainText mainText,
            boolean cut,
            @Nullable String error) {}

    public Content read(WebUrl url, @Nullable String contentType, Body body) throws IOException {
        String type = String.valueOf(ContentKind.essence(contentType));
        int most = (int) Math.min(Integer.MAX_VALUE, body.memory().room() / BYTES_PER_CHARACTER);
        if (ContentKind.isPdf(body.start()) || type.equals("application/pdf")) {
            PdfReader.Pdf pdf;
            // A PDF's text can be of any length, so it takes its turn as a large page.
            body.memory().takeUpTo((long) most * BYTES_PER_CHARACTER);
            try (InputStream bytes = body.open()) {
                pdf = pdfs.read(bytes, most);
            }
            boolean failed = pdf.problem() != null && pdf.text().isBlank();
            String title = pdf.title().isBlank()
                    ? null
                    : PlainText.oneLine(pdf.title()
                                    .substring(0, Math.min(2048, pdf.title().length())))
                            .strip();
            // Its pictures and links are not read, so only its bytes can show that they are the same.
            return failed
                    ? new Content(null, null, null, null, false, pdf.problem())
                    : content(title, pdf.text(), false, comparesPages ? body.digest() : 0, pdf.problem() != null);
        }
        // All the memory is taken at once, so that no document waits for more while it holds its bytes.
        body.memory().takeUpTo((long) Math.min(most, body.length()) * BYTES_PER_CHARACTER);
        ByteBuffer bytes = body.load(most);
        boolean isMarkdown = ContentKind.isMarkdown(type) || url.path().matches("(?i).*\\.(md|markdown)");
        String text = Charsets.textOf(bytes, contentType);
        // The same reference names another file in another folder.
        long media = comparesPages
                        && isMarkdown
                        && RELATIVE_REFERENCE.matcher(text).find()
                ? MainText.newHash().putString(String.valueOf(url.resolve("."))).getAsLong()
                : 0;
        return content(null, text, isMarkdown, media, bytes.limit() < body.length());
    }

    private Content content(@Nullable String title, String raw, boolean isMarkdown, long media, boolean cut) {
        String text = CONTROLS.matcher(raw.replace("\r\n", "\n").replace('\r', '\n'))
                .replaceAll(" ")
                .stripTrailing();
        return new Content(
                title,
                settings.text() ? text : null,
                !settings.markdown() ? null : (isMarkdown ? text : asMarkdown(text)) + "\n",
                comparesPages ? MainText.ofDocument(text, media) : null,
                cut,
                null);
    }

    /** Plain text keeps its paragraphs, and nothing in it becomes markup. */
    private static String asMarkdown(String text) {
        // Line by line, as a list of short lines takes many times the memory of their text.
        StringBuilder markdown = new StringBuilder(text.length());
        text.lines().forEach(line -> {
            int end = markdown.length();
            if (!line.isBlank()) {
                markdown.append(MarkdownText.asParagraph(MarkdownText.escape(line.strip())))
                        .append('\n');
            } else if (end > 1 && markdown.charAt(end - 2) != '\n') {
                markdown.append('\n');
            }
        });
        return markdown.toString().strip();
    }
}
