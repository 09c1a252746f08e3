package dev.bloomcrawl.output.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.bloomcrawl.core.store.ScratchTable;
import dev.bloomcrawl.core.store.TextTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Finds the pages that stand for each other, and chooses the one that is listed. Copies form a group, and the pages
 * chosen from those form groups by their canonical URLs. Only live pages are members, so whatever is left out in
 * favour of another page, that page is in.
 */
final class Groups {
    /** Bounds a chain of copies or of canonical URLs, which may be a circle. */
    private static final int LONGEST_CHAIN = 20;

    private final UrlStates states;
    private final Canonicals canonicals;

    /** By the line whose words a group of copies repeats: the rank and key of its best member. */
    private final TextTable copies;

    /** By the key of a canonical URL: the same for the pages that name it. */
    private final TextTable aliases;

    /** By the digest of words whose original has gone or changed: the key of the page that stands for them now. */
    private final TextTable successors;

    Groups(UrlStates states, Canonicals canonicals, ScratchTable table) {
        this.states = states;
        this.canonicals = canonicals;
        copies = new TextTable(table, "copies");
        aliases = new TextTable(table, "aliases");
        successors = new TextTable(table, "successors");
        findSuccessors();
        states.forEach(this::joinCopies);
        states.forEach(this::joinAliases);
    }

    /** Returns the member of a live page's group of copies that gives their words. It may be the page itself. */
    UrlState chosenCopy(UrlState page) {
        return chosen(copies, String.valueOf(sourceOf(originalOf(page))), page);
    }

    /** Returns the page that is listed for a {@linkplain #chosenCopy chosen copy}. It may be the page itself. */
    UrlState listed(UrlState page) {
        return chosen(aliases, canonicalOf(page), page);
    }

    /**
     * Returns the page that a copy repeats. If its original has gone or changed since, that is another page with the same
     * words, or else the copy itself.
     */
    UrlState originalOf(UrlState page) {
        UrlState last = lastInChain(page);
        List<String> successor = isCopy(last) ? successors.get(digestOf(last)) : null;
        return successor == null ? last : requireNonNull(states.byKey(successor.get(0)));
    }

    /** Follows a copy's {@code duplicate_of} for as long as it still holds. */
    private UrlState lastInChain(UrlState page) {
        UrlState current = page;
        for (int step = 0; step < LONGEST_CHAIN; step++) {
            UrlState.Content copy = requireNonNull(current.content());
            UrlState original = isCopy(current) ? states.endOf(copy.original()) : null;
            if (original == null || !original.isLive() || !stillHas(original, copy.source())) {
                return current;
            }
            current = original;
        }
        return page;
    }

    /** A copy that fails in the pass in which its original goes cannot name the page that takes the original's place. */
    private void findSuccessors() {
        boolean[] needed = {false};
        states.forEach(page -> {
            String digest = page.isLive() && isCopy(page) && lastInChain(page).equals(page) ? digestOf(page) : "";
            if (!digest.isEmpty()) {
                successors.put(digest, page.key());
                needed[0] = true;
            }
        });
        if (needed[0]) {
            states.forEach(page -> {
                String digest = page.isLive() && !isCopy(page) ? digestOf(page) : "";
                if (successors.get(digest) != null) {
                    successors.put(digest, page.key());
                }
            });
        }
    }

    private String digestOf(UrlState page) {
        return states.wordsAt(requireNonNull(page.content()).words()).digest();
    }

    private static boolean isCopy(UrlState page) {
        return !requireNonNull(page.content()).original().isEmpty();
    }

    private boolean stillHas(UrlState original, long source) {
        long now = requireNonNull(original.content()).source();
        return source == now || states.wordsAt(source).isSameAs(states.wordsAt(now));
    }

    private static long sourceOf(UrlState page) {
        UrlState.Content content = requireNonNull(page.content());
        return content.source() == UrlState.NONE ? content.line() : content.source();
    }

    private void joinCopies(UrlState page) {
        if (page.isLive() && isCopy(page)) {
            UrlState original = originalOf(page);
            for (UrlState member : List.of(page, original)) {
                String named = canonicals.keyNamedBy(member);
                int standing = named == null ? 1 : named.equals(member.key()) ? 2 : 0;
                offer(
                        copies,
                        String.valueOf(sourceOf(original)),
                        member,
                        2 * standing + (member.equals(original) ? 1 : 0));
            }
        }
    }

    private void joinAliases(UrlState page) {
        String named = page.isLive() ? canonicals.keyNamedBy(page) : null;
        if (named != null && !named.equals(page.key()) && chosenCopy(page).equals(page)) {
            String canonical = canonicalOf(page);
            UrlState target = states.byKey(canonical);
            offer(aliases, canonical, page, page.equals(target) ? 1 : 0);
            if (target != null && target.isLive()) {
                offer(aliases, canonical, target, 1);
            }
        }
    }

    /** Returns the key at which a page's chain of canonical URLs ends. A circle ends at its least key. */
    private String canonicalOf(UrlState page) {
        List<String> chain = new ArrayList<>();
        for (UrlState current = page; ; ) {
            int seen = chain.indexOf(current.key());
            if (seen >= 0 || chain.size() == LONGEST_CHAIN) {
                return seen < 0 ? page.key() : Collections.min(chain.subList(seen, chain.size()));
            }
            chain.add(current.key());
            String named = requireNonNullElse(canonicals.keyNamedBy(current), current.key());
            UrlState target = named.equals(current.key()) ? null : states.byKey(named);
            if (target == null || !target.isLive()) {
                return named;
            }
            current = chosenCopy(target);
        }
    }

    /** An indexable page beats any that is not. Then the preference counts, and then which came first. */
    private static void offer(TextTable groups, String group, UrlState member, int preference) {
        long rank = (((requireNonNull(member.content()).noindex() ? 0L : 8L) + preference) << 56) - member.first();
        List<String> best = groups.get(group);
        if (best == null || rank > Long.parseLong(best.get(0))) {
            groups.put(group, rank, member.key());
        }
    }

    private UrlState chosen(TextTable groups, String group, UrlState page) {
        List<String> best = groups.get(group);
        return best == null || best.get(1).equals(page.key()) ? page : requireNonNull(states.byKey(best.get(1)));
    }
}
