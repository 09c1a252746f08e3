package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.core.scope.Switches;
import dev.bloomcrawl.core.store.QueuedUrl;
import dev.bloomcrawl.core.store.QueuedUrl.Hint;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A URL beside the page that linked to it. What a link changes in its page's own URL says what it is for: {@code colour} is a
 * filter and {@code page} turns the page, whatever other parameters they carry along.
 *
 * @param from null for a seed
 */
record Link(
        WebUrl url,
        Address to,
        @Nullable Address from,
        @Nullable String referrer,
        Hint hint) {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

    /** Its number, or the offset of its first entry. */
    private static final Pattern SECOND_PAGE = Pattern.compile("2|\\d\\d|100");

    /** Returns the link that started an entry, which may have been redirected since. */
    static Link of(QueuedUrl entry) {
        WebUrl url =
                entry.chain().isEmpty() ? entry.url() : entry.chain().get(0).url();
        String referrer = entry.chain().isEmpty()
                ? entry.referrer()
                : entry.chain().get(0).referrer();
        return new Link(
                url,
                Address.of(url),
                referrer == null ? null : Address.of(WebUrl.restore(referrer)),
                referrer,
                entry.hint());
    }

    /** Returns the same link, as if it stood on another page. */
    Link on(WebUrl page) {
        return new Link(url, to, Address.of(page), page.toString(), hint);
    }

    /** Returns the URL of the page that it shows with a choice made, or null unless it makes exactly one. */
    @Nullable
    WebUrl withoutItsChoice() {
        List<String> made = to.choices().stream().filter(Switches::isChoice).toList();
        if (made.size() != 1) {
            return null;
        }
        String[] pathAndQuery = url.withoutRoute().toString().split("\\?", 2);
        String rest = Stream.of(pathAndQuery[1].split("&"))
                .filter(each -> !made.contains(each))
                .collect(Collectors.joining("&"));
        return WebUrl.restore(pathAndQuery[0] + (rest.isEmpty() ? "" : "?" + rest));
    }

    boolean staysOnPath() {
        return from != null && from.path().equals(to.path());
    }

    /** Returns the parameters that it sets, or sets anew. Page numbers are not among them. */
    List<String> changes() {
        return from != null && staysOnPath()
                ? to.without(from.parameters()::contains).choices()
                : to.choices();
    }

    Set<String> changedNames() {
        return changes().stream().map(Address::nameOf).collect(Collectors.toCollection(TreeSet::new));
    }

    /** Returns whether it leads to another page of the same list. */
    boolean turnsPage() {
        return from != null
                && staysOnPath()
                && to.choices().equals(from.choices())
                && !pageNumbersOf(to).equals(pageNumbersOf(from));
    }

    /** Returns whether it leads to its own page with other choices. */
    boolean isVariant() {
        return staysOnPath() && !turnsPage();
    }

    /** Returns whether it is a variant that makes several choices at once. Those multiply. */
    boolean isCombination() {
        return isVariant() && to.choices().size() > 1;
    }

    /** Returns a hash of the page whose list it may stand in, or zero if it is marked, names an action, or may multiply. */
    long list() {
        return referrer == null || hint != Hint.NONE || isCombination() || SignedInScope.actionIn(url) != null
                ? 0
                : Hashes.of(referrer);
    }

    /** Returns whether it gives a plain page its only parameter, and that is a number such as a second page has. */
    boolean mayTurnPage() {
        return hint == Hint.NONE
                && isVariant()
                && from != null
                && from.parameters().isEmpty()
                && to.choices().size() == 1
                && SECOND_PAGE.matcher(Address.valueOf(to.choices().get(0))).matches();
    }

    /** Returns whether it is a plain link that makes one choice of content, on a page whose URL only says which page it is. */
    boolean makesFirstChoice() {
        return hint == Hint.NONE
                && from != null
                && isVariant()
                && from.choices().stream().noneMatch(Switches::isChoice)
                && changes().size() == 1
                && Switches.isChoice(changes().get(0))
                && !Switches.changesOnlyLooks(changes().get(0));
    }

    /** Returns whether it differs from its page's URL only in the words and numbers of its values, as the next month does. */
    boolean hasFormOfReferrer() {
        return from != null && staysOnPath() && formOf(to).equals(formOf(from));
    }

    private static List<String> pageNumbersOf(Address address) {
        return address.parameters().stream().filter(Address::isPageNumber).toList();
    }

    private static List<String> formOf(Address address) {
        return address.choices().stream()
                .map(each -> Address.nameOf(each)
                        + WORD.matcher(Address.valueOf(each)).replaceAll("w"))
                .toList();
    }
}
