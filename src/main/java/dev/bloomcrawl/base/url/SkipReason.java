package dev.bloomcrawl.base.url;

/** The rule that kept a URL out of the crawl. The store keeps these by name. */
public enum SkipReason {
    SCOPE("outside the scope (scope.mode)"),
    NOT_INCLUDED("not matched by scope.include"),
    EXCLUDED("matched by scope.exclude"),
    TRAP("taken for a trap (scope.traps)"),
    TOO_LONG("too long (scope.traps)"),
    DEPTH("deeper than limits.max_depth"),
    ROBOTS("disallowed by robots.txt"),
    PREDICATE("refused by the program's link predicate"),
    COSTLY_PATTERN("too much for a pattern in scope.include or scope.exclude"),
    DUPLICATE("held back as a likely copy (dedup.pages=off releases it)"),
    UNSAFE("not followed while signed in, in case that changes something (scope.unsafe_links=true allows it)"),
    NOFOLLOW("linked only from pages that say nofollow (politeness.nofollow=false follows it)"),
    UNPRODUCTIVE("held back, as others like it brought no new page (scope.learn=false releases it)"),
    OFFLINE("left for the next resume or recrawl, as this pass made no request");

    private final String description;

    SkipReason(String description) {
        this.description = description;
    }

    /** Returns whether each URL that this rule keeps out is stored, to be released when the rule is lifted. */
    public boolean holdsEveryUrl() {
        return this == DEPTH || this == PREDICATE || this == COSTLY_PATTERN || this == UNSAFE;
    }

    /** Returns whether its count is of the URLs that are held now, and so outlasts a pass. */
    public boolean countsHeldUrls() {
        return this == NOFOLLOW || this == UNPRODUCTIVE;
    }

    /** Returns whether it is a guess that later pages may show to be wrong. */
    public boolean isLearned() {
        return this == DUPLICATE || this == UNPRODUCTIVE;
    }

    /** Completes the sentence "The URL is ...". */
    public String description() {
        return description;
    }
}
