package dev.bloomcrawl.feature.audit;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of finding, in the order in which they should be fixed. Their names are a promise. */
public enum Rule {
    INCOMPLETE("Not checked", "The site, or a part of it, could not be checked, so the other findings are not all."),
    BROKEN_LINK("Broken links", "Mend or remove each link."),
    BROKEN_FRAGMENT("Broken fragments", "The page is there, but nothing in it has that id."),
    WRONG_REDIRECT("Wrong redirects", "Redirect each old URL to its own page, or answer 410 if that is gone."),
    MALFORMED_LINK("Malformed links", "No browser can follow these."),
    CHANGED_CONTENT("Other content", "These old URLs now give another page."),
    TEMPORARY_REDIRECT("Temporary redirects", "Use 301 or 308, so that search engines move too."),
    SOFT_404("Soft 404s", "These say that they are missing, but answer with 200."),
    MIXED_CONTENT("Mixed content", "Browsers block or upgrade what an https page embeds over http."),
    UNVERIFIED_LINK("Unverified links", "A robot could not try these. Open them in a browser."),
    BAD_CANONICAL("Bad canonical links", "Name a page that answers with 200 and may be indexed."),
    BAD_SITEMAP_ENTRY("Bad sitemap entries", "List only pages that answer with 200 and may be indexed."),
    REDIRECT_CHAIN("Redirect chains", "Link to where the chain ends."),
    MISSING_TITLE("Missing titles", "Give each page a title."),
    DUPLICATE_TITLE("Repeated titles", "Give each page a title of its own."),
    DUPLICATE_CONTENT("Same content", "Keep one of each group, or name it in the others' canonical link."),
    ORPHAN_PAGE("Orphan pages", "No page links to these."),
    MISSING_H1("Missing headings", "Give each page an h1."),
    MISSING_ALT("Images without alt", "Describe each image, or give it an empty alt if it is decoration."),
    MISSING_DESCRIPTION("Missing descriptions", "Search engines show a page's meta description."),
    DUPLICATE_DESCRIPTION("Repeated descriptions", "Give each page a description of its own.");

    public final String title;
    public final String advice;

    private final String label = name().toLowerCase(Locale.ROOT);

    Rule(String title, String advice) {
        this.title = title;
        this.advice = advice;
    }

    public static Rule named(String label) {
        return Stream.of(values())
                .filter(rule -> rule.label().equalsIgnoreCase(label.replace('-', '_')))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        "the rules are " + Stream.of(values()).map(Rule::label).collect(Collectors.joining(", "))));
    }

    public String label() {
        return label;
    }

    public boolean isError() {
        return compareTo(MALFORMED_LINK) <= 0;
    }

    public String severity() {
        return isError() ? "error" : "warning";
    }
}
