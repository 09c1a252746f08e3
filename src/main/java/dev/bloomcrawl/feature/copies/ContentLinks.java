package dev.bloomcrawl.feature.copies;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.FileTypes;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.feature.content.MainText;
import dev.bloomcrawl.feature.content.Media;
import java.util.List;
import java.util.regex.Pattern;

/** Hashes where a page's content leads. Two pages with the same text are no copies if they lead to different places. */
final class ContentLinks {
    private static final Pattern ABSOLUTE = Pattern.compile("/|[a-zA-Z][\\w+.-]*:");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /**
     * @param name the target without its query, in the form in which it is compared
     * @param target without a visitor's id
     * @param isOwnPage it is a page of the same origin
     */
    private record Link(String name, Address target, boolean isOwnPage) {}

    private final Address page;
    private final List<Link> links;

    ContentLinks(WebUrl url, List<MainText.Link> found) {
        page = Address.of(url);
        links = found.stream().map(this::linkOf).distinct().toList();
    }

    /** Returns a hash of the links as they are. */
    long literal() {
        return Hashes.ofSet(
                links.stream().map(link -> link.name() + link.target().parameters()));
    }

    /**
     * Returns a hash of the links without what the page's own URL puts into them: the parameters that it {@linkplain
     * #passedOn passes on}, its address as the place to return to, and the links to other views of itself.
     */
    long relative() {
        return Hashes.ofSet(links.stream()
                .filter(link -> !isViewOfPage(link.target()))
                .map(link ->
                        link.name() + link.target().without(page::isEchoedBy).parameters()));
    }

    /** Returns the parameters of the page's URL that its links repeat. Their values may choose the target. */
    List<String> passedOn() {
        return links.stream()
                .map(Link::target)
                .filter(target -> !isPageOrBroader(target))
                .flatMap(target -> target.parameters().stream())
                .filter(page.parameters()::contains)
                .distinct()
                .toList();
    }

    /**
     * Returns a hash that the empty months of a calendar share. It leaves out all queries, and the numbers in links to
     * the site's pages, which show for themselves whether they are new.
     */
    long withoutNumbers() {
        return Hashes.ofSet(links.stream()
                .map(link -> link.isOwnPage()
                        ? DIGITS.matcher(link.target().path()).replaceAll("")
                        : link.target().path()));
    }

    /**
     * A relative link to a page counts as it is written, so that a mirror of a folder is a copy of it. The pages that it
     * leads to are compared in their turn. Files are not, so a link to one counts by its target.
     */
    private Link linkOf(MainText.Link link) {
        Address target = Address.of(link.target()).without(Address::isNamedAsVisitorId);
        String reference = link.reference();
        boolean isOwnPage = target.origin().equals(page.origin()) && !FileTypes.isFile(link.target());
        String name;
        if (!isOwnPage) {
            name = Media.nameOf(link.target());
        } else if (ABSOLUTE.matcher(reference).lookingAt()) {
            name = link.target().path();
        } else {
            name = reference;
        }
        // A fragment that is a route names another page.
        int route = Math.max(reference.indexOf("#/"), reference.indexOf("#!"));
        return new Link(name.split("[?#]", 2)[0] + (route < 0 ? "" : reference.substring(route)), target, isOwnPage);
    }

    /** It only adds parameters to the page's URL, or only takes some away. */
    private boolean isViewOfPage(Address target) {
        return isPageOrBroader(target)
                || (target.path().equals(page.path()) && target.parameters().containsAll(page.parameters()));
    }

    private boolean isPageOrBroader(Address target) {
        return target.path().equals(page.path()) && page.parameters().containsAll(target.parameters());
    }
}
