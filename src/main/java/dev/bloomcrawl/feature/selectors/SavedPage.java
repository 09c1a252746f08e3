package dev.bloomcrawl.feature.selectors;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.system.PageMemory;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.output.export.SavedPages;
import dev.bloomcrawl.pipeline.SavedPageFetcher.Body;
import dev.bloomcrawl.pipeline.page.PageRecord;
import dev.bloomcrawl.pipeline.parse.ContentKind;
import dev.bloomcrawl.pipeline.parse.FieldReader;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A saved page with its tree. */
record SavedPage(String url, HtmlPage html, Document document) {
    /** Returns null unless it is HTML, and saved. */
    static @Nullable SavedPage read(SavedPages saved, PageRecord line) throws IOException {
        Body body = line.isHtml() ? saved.open(line) : null;
        if (body == null) {
            return null;
        }
        try (InputStream bytes = body.bytes()) {
            PageMemory.Claim memory = PageMemory.apart(Runtime.getRuntime().maxMemory() / 4);
            HtmlPage html = HtmlPage.read(
                    ByteBuffer.wrap(bytes.readAllBytes()),
                    ContentKind.of(body.type()),
                    body.type(),
                    WebUrl.restore(line.url()),
                    HtmlPage.Options.of(""),
                    memory);
            return new SavedPage(line.url(), html, html.wholeDocument());
        }
    }

    /** Returns the first values of a field, within a part of the page, just as a crawl would take them. */
    List<Object> valuesOf(FieldReader field, Element root, int most) {
        CharBudget budget = new CharBudget(PageMemory.apart(Runtime.getRuntime().maxMemory() / 4));
        return field.valuesIn(root, new FieldReader.Source(html, budget, (path, text) -> {}), most);
    }

    /** Returns the names that its template gives its elements. */
    Set<String> layout() {
        Set<String> names = new HashSet<>();
        document.forEach(element -> {
            Element parent = element.parent();
            names.add((parent == null ? "" : parent.normalName()) + ">" + element.normalName() + "."
                    + withoutDigits(element.className()));
            names.add("#" + withoutDigits(element.id()));
        });
        return names;
    }

    private static String withoutDigits(String name) {
        return name.chars().anyMatch(Character::isDigit) ? name.replaceAll("\\d+", "") : name;
    }
}
