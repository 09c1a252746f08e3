package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.pipeline.parse.Assets;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.select.Evaluator;
import org.jsoup.select.Selector;

/** Reads what a page says about itself, from JSON-LD, Open Graph, meta elements and microdata, in that order of trust. */
final class Metadata {
    private static final int LONGEST_VALUE = 2000;
    private static final int LONGEST_NAME = 100;
    private static final Pattern BY = Pattern.compile("(?i)^(?:written |posted |story )?by:?\\s+");
    /** The list of an author's posts may have the class {@code author} on its body. */
    private static final Evaluator BYLINES = Selector.evaluatorOf(
            "[itemprop=author] [itemprop=name], [rel=author], [itemprop=author], .author-name, .author__name, .byline a, .author:not(body) a, .byline, .author:not(body), .username");

    private static final Evaluator PUBLISHED =
            Selector.evaluatorOf("[itemprop=datePublished], time[datetime], .published, .post-date, .date");

    private final Map<String, String> tags = new HashMap<>();
    private final JsonLd jsonLd = new JsonLd();
    private final Map<String, Object> found = new LinkedHashMap<>();

    private Metadata() {}

    /** Returns the members of a line's {@code metadata}. Those that the page does not give are left out. */
    static Map<String, Object> of(HtmlPage page, Document document, CharBudget budget) {
        Metadata metadata = new Metadata();
        for (Element element : document) {
            if (element.nameIs("meta") && !element.attr("content").isBlank()) {
                Stream.of("name", "property", "itemprop", "http-equiv")
                        .filter(element::hasAttr)
                        .forEach(key -> metadata.tags.putIfAbsent(
                                element.attr(key).toLowerCase(Locale.ROOT), element.attr("content")));
            } else if (element.nameIs("script")
                    && element.attr("type").strip().equalsIgnoreCase("application/ld+json")) {
                // Parsed JSON takes several times the memory of its text.
                budget.spend(4L * element.data().length());
                if (!budget.isSpent()) {
                    metadata.jsonLd.add(element.data());
                }
            }
        }
        return metadata.collect(page, document);
    }

    private Map<String, Object> collect(HtmlPage page, Document document) {
        Element html = document.firstElementChild();
        put(
                "language",
                Stream.concat(
                                Stream.of(html == null ? "" : html.attr("lang")),
                                tags("content-language", "og:locale", "dc.language"))
                        .map(tag -> tag.replace('_', '-')));
        put(
                "description",
                Stream.concat(
                        tags("description", "og:description", "twitter:description"), jsonLd.texts("description")));
        Stream<String> bylines = lazily(() -> document.selectStream(BYLINES).map(Element::text));
        put(
                "author",
                Stream.of(
                                jsonLd.names("author"),
                                tags("author", "article:author", "dc.creator", "citation_author", "parsely-author"),
                                bylines)
                        .flatMap(source -> source)
                        .map(name -> BY.matcher(name.strip()).replaceFirst(""))
                        .filter(name -> name.length() <= LONGEST_NAME && !name.contains("://")));
        Stream<String> shownDates = lazily(() -> document.selectStream(PUBLISHED)
                .map(date -> date.hasAttr("datetime") ? date.attr("datetime") : date.text()));
        put(
                "published",
                Stream.of(
                                jsonLd.texts("datePublished"),
                                tags(
                                        "article:published_time",
                                        "datepublished",
                                        "date",
                                        "dc.date",
                                        "citation_publication_date",
                                        "pubdate"),
                                jsonLd.texts("dateCreated"),
                                shownDates)
                        .flatMap(source -> source)
                        .map(Dates::iso));
        put(
                "modified",
                Stream.concat(
                                jsonLd.texts("dateModified"),
                                tags("article:modified_time", "og:updated_time", "datemodified", "last-modified"))
                        .map(Dates::iso));
        put(
                "image",
                Stream.concat(tags("og:image", "twitter:image"), jsonLd.urls("image"))
                        .filter(url -> Assets.namesAFile(url.strip()))
                        .map(url -> Objects.requireNonNullElse(page.absolute(url), "")));
        put("site_name", Stream.concat(tags("og:site_name", "application-name"), jsonLd.names("publisher")));
        if (!jsonLd.documents.isEmpty()) {
            found.put("json_ld", jsonLd.documents);
        }
        return found;
    }

    private Stream<String> tags(String... names) {
        return Stream.of(names).map(name -> tags.getOrDefault(name, ""));
    }

    private void put(String name, Stream<String> candidates) {
        candidates
                .map(value -> value.replaceAll("[\\h\\v]+", " ").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .ifPresent(value -> found.put(name, value.substring(0, Math.min(value.length(), LONGEST_VALUE))));
    }

    private static Stream<String> lazily(Supplier<Stream<String>> search) {
        return Stream.of(search).flatMap(Supplier::get);
    }
}
