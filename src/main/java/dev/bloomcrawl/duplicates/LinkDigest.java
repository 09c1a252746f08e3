package dev.bloomcrawl.duplicates;

import dev.bloomcrawl.extract.Media;
import dev.bloomcrawl.url.WebUrl;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gathers a page's links, and hashes where they lead. Two pages with the same text are not the same if they lead to
 * different pages. A visitor's id in a link never counts.
 */
public final class LinkDigest implements Consumer<WebUrl> {
    private static final Pattern SESSION_NAME = Pattern.compile("(?i).*(?:sess|sid$|csrf|xsrf|nonce|visitor).*");
    private static final Pattern PAGE_NUMBER = Pattern.compile(".*=(?:[2-9]|\\d\\d+)");
    private static final Pattern ABSOLUTE = Pattern.compile("/|[a-zA-Z][\\w+.-]*:");
    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** An empty month of a calendar has its feed and its export too, so those count as pages. */
    private static final Pattern FILE = Pattern.compile(
            "(?i)\\.(?!(?:[sx]?html?|php\\d?|aspx?|jsp|cfm|cgi|do|action|md|ics|vcs|rss|atom|xml)$)[a-z][a-z0-9]{1,4}$|\\.7z$");

    /** The name is the target's path, in the form in which it is compared. */
    private record Link(String name, Address target) {}

    private final Address page;
    private final String ownPath;
    private final Set<Link> links = new HashSet<>();

    public LinkDigest(WebUrl url) {
        page = Address.of(url);
        ownPath = url.path();
    }

    @Override
    public void accept(WebUrl url) {
        add(url, "/");
    }

    /**
     * A relative link to a page counts as it is written, so that a mirror of a folder is a copy of it. The pages that it
     * leads to are compared in their turn. Files are not, so a link to one counts by its target.
     */
    void add(WebUrl url, String reference) {
        Address target = Address.of(url);
        String name;
        if (isFile(url.path()) || !target.origin().equals(page.origin())) {
            name = Media.nameOf(url).split("\\?", 2)[0];
        } else if (ABSOLUTE.matcher(reference).lookingAt()) {
            name = target.path().substring(target.origin().length());
        } else {
            name = reference.split("[?#]", 2)[0];
        }
        // A fragment that is a route names another page.
        int route = Math.max(reference.indexOf("#/"), reference.indexOf("#!"));
        links.add(new Link(route < 0 ? name : name + reference.substring(route), target));
    }

    /** Returns a hash of the links as they are. */
    long literal() {
        Set<String> ids = visitorIds();
        return sum(links.stream().map(link -> link.name() + link.target().without(ids::contains).parameters()));
    }

    /**
     * Returns a hash of the links without what the page's own URL puts into them: the parameters that it {@linkplain
     * #passedOn passes on}, its address as the place to return to, and the links to other views of itself.
     */
    long relative() {
        Set<String> ids = visitorIds();
        return sum(links.stream().flatMap(link -> {
            Address rest = link.target()
                    .without(each -> ids.contains(each) || page.parameters().contains(each) || isReturnAddress(each));
            return isToOwnPath(link)
                    ? rest.parameters().stream().filter(this::turnsThePage)
                    : Stream.of(link.name() + rest.parameters());
        }));
    }

    /** Returns the parameters of the page's URL that its links to other paths repeat. Their values may choose the target. */
    Set<String> passedOn() {
        Set<String> ids = visitorIds();
        return links.stream()
                .filter(link -> !isToOwnPath(link))
                .flatMap(link -> link.target().parameters().stream())
                .filter(each -> page.parameters().contains(each) && !ids.contains(each))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Returns a hash that the empty months of a calendar share. It leaves out the numbers in links to the site's pages,
     * which show for themselves whether they are new, and all queries.
     */
    long withoutNumbers() {
        return sum(links.stream().map(link -> {
            String path = link.target().path();
            return isFile(path) || !link.target().origin().equals(page.origin())
                    ? path
                    : DIGITS.matcher(path).replaceAll("");
        }));
    }

    /** A value that looks random may as well name a video. It is a visitor's id by its name, or if several links have it. */
    private Set<String> visitorIds() {
        Map<String, Long> tokens = links.stream()
                .flatMap(link -> link.target().parameters().stream())
                .filter(Address::isToken)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        tokens.entrySet()
                .removeIf(token -> token.getValue() < 2
                        && !SESSION_NAME.matcher(Address.nameOf(token.getKey())).matches());
        return tokens.keySet();
    }

    private boolean isToOwnPath(Link link) {
        return link.target().path().equals(page.path());
    }

    /** It gives another number to a parameter of the page's own URL. A switch that is set to 0 or 1 does not. */
    private boolean turnsThePage(String parameter) {
        String name = Address.nameOf(parameter);
        return PAGE_NUMBER.matcher(parameter).matches()
                && page.parameters().stream().anyMatch(own -> Address.nameOf(own).equals(name));
    }

    /** A link to a sign-in or sharing page often has this page's address as a value. */
    private boolean isReturnAddress(String parameter) {
        String value = parameter.substring(parameter.indexOf('=') + 1);
        try {
            String path = URLDecoder.decode(value, StandardCharsets.UTF_8).split("\\?", 2)[0];
            String ownDecoded = URLDecoder.decode(ownPath, StandardCharsets.UTF_8);
            return Stream.of(ownPath, ownDecoded).anyMatch(own -> List.of(own, page.origin() + own).contains(path));
        } catch (IllegalArgumentException badEscape) {
            return false;
        }
    }

    private static boolean isFile(String path) {
        return FILE.matcher(path).find();
    }

    private static long sum(Stream<String> texts) {
        return texts.mapToLong(PagePrint::hash).distinct().sum();
    }
}
