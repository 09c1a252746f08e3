package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.base.url.Fingerprint;
import dev.bloomcrawl.core.store.TextTable;
import dev.bloomcrawl.feature.audit.Finding.Place;
import dev.bloomcrawl.pipeline.page.PageAudit;
import dev.bloomcrawl.pipeline.page.PageAudit.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Pages that share a title, a description or their content. Those that ask to stay out of an index do not count. */
final class Repeats implements Check {
    private final Audit audit;
    private final Rule rule;

    /** Gives the empty string for a page that has none. */
    private final Function<AuditedPage, String> valueOf;

    private final TextTable pages;

    private Repeats(Audit audit, Rule rule, Function<AuditedPage, String> valueOf) {
        this.audit = audit;
        this.rule = rule;
        this.valueOf = valueOf;
        pages = new TextTable(audit.table, rule.name());
    }

    static Repeats ofTitles(Audit audit) {
        return new Repeats(audit, Rule.DUPLICATE_TITLE, page -> page.line().title());
    }

    static Repeats ofDescriptions(Audit audit) {
        return new Repeats(
                audit,
                Rule.DUPLICATE_DESCRIPTION,
                page -> Optional.ofNullable(page.facts())
                        .map(PageAudit::description)
                        .orElse(""));
    }

    static Repeats ofContent(Audit audit) {
        return new Repeats(audit, Rule.DUPLICATE_CONTENT, page -> {
            PageAudit facts = page.facts();
            return facts == null
                    ? Long.toHexString(audit.records.digestOf(page.line().url()))
                    : facts.textHash();
        });
    }

    @Override
    public void page(AuditedPage page) {
        String value = page.isContent() && !page.line().noindex() ? valueOf.apply(page) : "";
        if (!value.isEmpty() && !namesAnotherAsCanonical(page)) {
            pages.put(
                    TextTable.join(Fingerprint.of(value).hex(), page.place().url()),
                    value,
                    page.place().url(),
                    page.place().number());
        }
    }

    /** Pages with one value are next to each other in the table. */
    @Override
    public void end() {
        List<List<String>> first = new ArrayList<>();
        pages.forEach("", row -> {
            if (first.isEmpty() || !first.get(0).get(0).equals(row.get(0))) {
                first.clear();
                first.add(row);
                return;
            }
            String detail = rule == Rule.DUPLICATE_CONTENT
                    ? "several pages have the content of "
                            + audit.names.page(first.get(0).get(1))
                    : "several pages have \"" + row.get(0) + "\"";
            for (List<String> page : List.of(first.get(0), row)) {
                audit.findings.add(Finding.on(rule, new Place(page.get(1), Integer.parseInt(page.get(2))), detail));
            }
        });
    }

    private boolean namesAnotherAsCanonical(AuditedPage page) {
        PageAudit facts = page.facts();
        return facts != null
                && facts.links().stream()
                        .filter(link -> link.use() == Use.CANONICAL)
                        .map(link -> audit.index.follow(link.url()))
                        .anyMatch(to -> to.faultAsIndexEntry() == null
                                && to.page() != null
                                && to.number() != page.place().number());
    }
}
