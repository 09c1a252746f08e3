package dev.bloomcrawl.feature.report;

import static dev.bloomcrawl.base.text.Figures.count;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.url.SkipReason;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.audit.Audit;
import dev.bloomcrawl.feature.audit.Finding;
import dev.bloomcrawl.feature.audit.Findings;
import dev.bloomcrawl.feature.audit.Incomplete;
import dev.bloomcrawl.feature.audit.Rule;
import dev.bloomcrawl.feature.audit.UrlList;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a check came to, once its audit has run.
 *
 * @param folder the one that was checked, as the user named it
 */
public record CheckOutcome(Audit audit, @Nullable Path folder) {
    public Findings findings() {
        return audit.findings;
    }

    /** Tells the rules that fail the check. */
    public Predicate<Rule> fails() {
        return audit.records.settings().check().failOn() == Settings.Severity.ERROR ? Rule::isError : rule -> true;
    }

    public boolean passed() {
        return findings().count(fails()) == 0;
    }

    /** Returns the verdict, with the counts and all that was left out of them. */
    public String lastLine() {
        Findings findings = findings();
        Incomplete.Coverage coverage = audit.coverage();
        long held = audit.records.status().totals().skipped(SkipReason.UNPRODUCTIVE);
        boolean external = audit.records.settings().scope().checkExternal();
        return (passed() ? "Passed: " : "Failed: ")
                + findings.counts()
                + " in "
                + (audit.subjects != null
                        ? count(coverage.links(), "URL")
                        : count(coverage.pages(), "page") + " with " + count(coverage.links(), "link"))
                + findings.leftOut()
                + (coverage.leftOut() == 0
                        ? ""
                        : "; " + count(coverage.leftOut(), "link") + " left out by the settings")
                + (held == 0 ? "" : "; " + count(held, "URL") + " held back, which --set scope.learn=false checks too")
                + (coverage.outward() == 0
                        ? ""
                        : "; " + count(coverage.outward(), "outward link") + " not checked"
                                + (external ? "" : " without --external"));
    }

    long crawlMillis() {
        return audit.records.status().totals().get(Count.CRAWL_MILLIS);
    }

    /** Returns the path from the working folder of the file that has a finding, if it is in a file. */
    Optional<String> fileOf(Finding finding) {
        String page = finding.page().url();
        if (audit.subjects instanceof UrlList list) {
            return Optional.of(page).filter(list.name()::equals).map(name -> relative(Path.of(name)));
        }
        return Optional.ofNullable(folder)
                .filter(top -> page.startsWith("/"))
                .map(CheckOutcome::relative)
                .map(top -> top.isEmpty() ? page.substring(1) : top + page);
    }

    private static String relative(Path path) {
        Path here = Path.of("").toAbsolutePath();
        Path whole = path.toAbsolutePath().normalize();
        return FilenameUtils.separatorsToUnix((whole.startsWith(here) ? here.relativize(whole) : whole).toString());
    }
}
