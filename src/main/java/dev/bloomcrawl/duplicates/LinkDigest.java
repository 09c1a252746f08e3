package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.url.WebUrl;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * A hash of where a page leads. Two pages with the same text are not the same if they lead to different pages. What the
 * page's own URL passes on to its links does not count, and nor do links to its own path.
 */
public final class LinkDigest implements Consumer<WebUrl> {
    private final Address page;
    private final Set<String> ownNames;
    private final Set<Long> links = new HashSet<>();

    public LinkDigest(WebUrl url) {
        page = Address.of(url);
        ownNames = page.parameters().stream().map(Address::nameOf).collect(Collectors.toSet());
    }

    @Override
    public void accept(WebUrl url) {
        Address link = Address.of(url);
        // A link to a sign-in or sharing page often has this page's address as a value.
        if (!link.path().equals(page.path())) {
            links.add(PagePrint.hash(link.without(parameter -> ownNames.contains(Address.nameOf(parameter))
                            || Address.isToken(parameter)
                            || parameter.contains("/"))
                    .toString()));
        }
    }

    public long value() {
        return links.stream().mapToLong(Long::longValue).sum();
    }
}
