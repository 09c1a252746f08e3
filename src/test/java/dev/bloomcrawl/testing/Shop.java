package dev.bloomcrawl.testing;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Twelve ropes, listed four to a page at {@code /} and {@code /?page=N}. The list shows no price for every fourth. */
public final class Shop {
    private Shop() {}

    public static Site stock(Site site, String priceClass) {
        for (int page = 0; page < 3; page++) {
            String items = IntStream.range(4 * page, 4 * page + 4)
                    .mapToObj(n ->
                            "<li class=item><h2><a href=/rope/%d>Rope %1$d</a></h2><p class=meta>SKU R%1$d, hemp</p>"
                                            .formatted(n)
                                    + (n % 4 == 0 ? "" : "<p class=%s>$1,2%02d.50</p>".formatted(priceClass, n)))
                    .collect(Collectors.joining());
            site.on(
                    page == 0 ? "/" : "/?page=" + page,
                    Reply.html("<main><ul>" + items + "</ul>"
                            + (page < 2 ? "<a href=/?page=" + (page + 1) + ">Next</a>" : "") + "</main>"));
        }
        for (int n = 0; n < 12; n++) {
            // The properties are in another order on every third page, and one rope has a badge.
            site.on("/rope/" + n, Reply.html("""
                    <meta property=og:title content='Rope %d'><main><h1>Rope %1$d%s</h1><p class=%s>$%1$d.50</p>
                    <table>%s<tr><th>Maker</th><td>Mühle %s</td></tr></table>
                    <div class=cart><span class=total>$%d.50</span></div></main>""".formatted(
                            n,
                            n == 11 ? "<em> New</em>" : "",
                            priceClass,
                            n % 3 == 0 ? "<tr><th>Colour</th><td>Red</td></tr>" : "",
                            (char) ('A' + n),
                            n < 6 ? n : n + 5)));
        }
        return site;
    }
}
