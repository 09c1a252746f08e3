package dev.bloomcrawl.feature.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Pdfs;
import dev.bloomcrawl.testing.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.junit.jupiter.api.Test;

class DocumentsTest extends CrawlTestBase {
    @Test
    void pdfsAreToldByTheirBytesAndOneThatCannotBeReadCostsOnlyItself() throws IOException {
        site.on("/", Reply.links("/a", "/b", "/locked", "/cut", "/bomb", "/notes", "/read.md"))
                .on("/a", Reply.bytes("application/octet-stream", Pdfs.withText("The tide tables", null)))
                .on("/b", Reply.bytes("text/html", Pdfs.withText("As a page", null)))
                .on("/locked", Reply.bytes("application/pdf", Pdfs.withText("x", "secret")))
                .on("/cut", Reply.bytes("application/pdf", Arrays.copyOf(Pdfs.withText("x", null), 60)))
                .on("/bomb", Reply.bytes("application/pdf", bomb()))
                .on("/notes", Reply.bytes("text/plain", "# Café\r\n*x*".getBytes(ISO_8859_1)))
                .on("/read.md", Reply.text("# Read"));
        Pages pages =
                crawl("output.documents=true", "output.text=true", "output.markdown=true", "output.metadata=true");
        assertThat(pages.fields("/a", "title", "text")).isEqualTo("Tides The tide tables");
        assertThat(pages.fields("/b", "text")).isEqualTo("As a page");
        assertThat(pages.fields("/locked", "error", "error_detail"))
                .isEqualTo("decode the PDF is locked by a password");
        assertThat(pages.fields("/cut", "error")).isEqualTo("decode");
        assertThat(pages.fields("/bomb", "error", "error_detail")).startsWith("decode reading the PDF took over");
        assertThat(pages.fields("/notes", "markdown")).isEqualTo("\\# Café\n\\*x\\*\n");
        assertThat(dir.resolve(pages.fields("/read.md", "markdown_file")))
                .hasContent("---\nurl: \"http://a.test/read.md\"\n---\n\n# Read");
    }

    /** Its page is one string of 400 MB. */
    private static byte[] bomb() throws IOException {
        try (PDDocument document = new PDDocument()) {
            PDStream content = new PDStream(document);
            try (OutputStream out = new DeflaterOutputStream(content.createOutputStream(), new Deflater(1))) {
                out.write('(');
                byte[] block = "x".repeat(1 << 20).getBytes(UTF_8);
                for (int i = 0; i < 400; i++) {
                    out.write(block);
                }
            }
            content.getCOSObject().setName("Filter", "FlateDecode");
            PDPage page = new PDPage();
            page.setContents(content);
            document.addPage(page);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            document.save(bytes);
            return bytes.toByteArray();
        }
    }
}
