package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hashes where all of a page's links lead, menus included, without what its own URL puts into them. A parameter is idle
 * only if pages with and without it lead to the same pages.
 */
final class LinkDigest implements Consumer<WebUrl> {
    private static final Pattern PAGE_NUMBER = Pattern.compile(".*=(?:[2-9]|\\d\\d+)");

    /** The id of a video or a file is in a link or two, and that of a visitor in most. */
    private static final int LINKS_WITH_A_VISITOR_ID = 3;

    private final Address page;
    private final Set<Address> links = new HashSet<>();

    LinkDigest(WebUrl url) {
        page = Address.of(url);
    }

    @Override
    public void accept(WebUrl url) {
        links.add(Address.of(url));
    }

    /** Of the links to the page's own path, which sort or filter it, only those to its further pages count. */
    long value() {
        Set<String> ids = visitorIds();
        return Hashes.ofSet(links.stream().flatMap(link -> {
            Address rest = link.without(parameter -> ids.contains(parameter) || page.isEchoedBy(parameter));
            return link.path().equals(page.path())
                    ? rest.parameters().stream().filter(this::turnsThePage)
                    : Stream.of(rest.toString());
        }));
    }

    /** Returns the parameters of the page's URL that its links to other paths repeat. Their values may choose the target. */
    Set<String> passedOn() {
        Set<String> ids = visitorIds();
        return links.stream()
                .filter(link -> !link.path().equals(page.path()))
                .flatMap(link -> link.parameters().stream())
                .filter(parameter -> page.parameters().contains(parameter) && !ids.contains(parameter))
                .collect(Collectors.toSet());
    }

    /** Returns a hash of the pages that it lists: its links to other paths, without what its own URL puts into them. */
    long listed() {
        return Hashes.ofSet(links.stream()
                .filter(link -> !link.path().equals(page.path()))
                .map(link -> link.without(page::isEchoedBy).toString()));
    }

    /** Returns a hash that the empty months of a calendar share. It leaves out all queries, and the numbers in links to the site's pages. */
    long withoutNumbers() {
        return Hashes.ofSet(links.stream()
                .map(link -> link.origin().equals(page.origin()) && !FileTypes.isFile(WebUrl.restore(link.path()))
                        ? link.without(parameter -> true).shape()
                        : link.path()));
    }

    private Set<String> visitorIds() {
        long own = links.stream()
                .filter(link -> link.origin().equals(page.origin()))
                .count();
        long least = Math.max(LINKS_WITH_A_VISITOR_ID, own / 2);
        Map<String, Long> tokens = links.stream()
                .flatMap(link -> link.parameters().stream())
                .filter(Address::isToken)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        tokens.entrySet().removeIf(token -> token.getValue() < least && !Address.isNamedAsVisitorId(token.getKey()));
        return tokens.keySet();
    }

    /** It gives another number to a parameter of the page's own URL. A switch that is set to 0 or 1 does not. */
    private boolean turnsThePage(String parameter) {
        String name = Address.nameOf(parameter);
        return PAGE_NUMBER.matcher(parameter).matches()
                && page.parameters().stream()
                        .anyMatch(own -> Address.nameOf(own).equals(name));
    }
}
