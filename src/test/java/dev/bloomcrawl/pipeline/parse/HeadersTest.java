package dev.bloomcrawl.pipeline.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.WebUrl;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadersTest {
    private static final WebUrl URL = WebUrl.restore("http://a.test/get.php?id=3");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "</a,b;c>;REL = \"prev next\",</d>; rel=alternate          | /a,b;c /d",
                "</a>; title=\"x, </no>; rel=next \\\" ;\"; rel=next       | /a",
                "</no>; rel=help; rel=next, </no>, </a>; x; rel=next       | /a",
                "</no>; rel=next; anchor=/other, </a>; rel=next; anchor=\"\" | /a",
                "</no>; href=/no; rel=dns-prefetch, <mailto:a>; rel=next   | ''",
                "</a>; rel=\"alternate stylesheet\"                        | +/a",
                "</a>; rel=preload; imagesrcset=\"/b 1x, /c 2x\"           | +/a +/b +/c",
                "junk, </a>; rel=\"next                                    | /a",
                "</no; rel=next                                            | ''"
            })
    void linksAreReadAsTheirElementsAre(String header, String expected) {
        List<String> found = new ArrayList<>();
        LinkHeaders headers = new LinkHeaders(List.of(header), URL);
        headers.forEachLink((link, reference) -> found.add(link.path()));
        headers.forEachAsset(asset -> found.add("+" + asset.path()));

        assertThat(String.join(" ", found)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "attachment; filename=\"a; \\\"b\\\".xlsx\"                     | a; \"b\".xlsx",
                "Attachment;FILENAME=fees, 2026.csv ; size=3                    | fees, 2026.csv",
                "attachment; filename*=UTF-8'de'Geb%C3%BChr.pdf; filename=x.pdf | Gebühr.pdf",
                "attachment; filename*=iso-8859-1''%A3.txt                      | £.txt",
                "attachment; filename*=other''x; filename=caf%C3%A9 100%.txt    | café 100%.txt",
                "attachment; filename=\"../../up.txt\"                          | up.txt",
                "attachment; filename=\"C:\\temp\\a.txt\"                       | a.txt",
                "attachment; filename*=utf-8''..%2Fa%0A%E2%80%AEb.txt           | ab.txt",
                "attachment; filename=..                                        |",
                "attachment                                                     |",
                "filename=a.pdf                                                 | a.pdf",
                "inline; filename=a.pdf                                         | a.pdf",
                "inline; filename=other.php                                     |",
                "inline; filename=about                                         |"
            })
    void aDownloadsNameIsPlainText(String header, String name) {
        assertThat(DownloadName.of(header, URL)).isEqualTo(name);
    }

    @Test
    void aLongNameKeepsItsExtension() {
        assertThat(DownloadName.of("attachment; filename=" + "x".repeat(9000) + ".zip", URL))
                .hasSize(255)
                .endsWith("x.zip");
    }
}
