package dev.bloomcrawl.pipeline;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.base.system.CharBudget;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Gives a page its {@code links} field, for {@code output.links}. */
public record LinkListStep(Settings settings) implements Step {
    /** The string and the set's entry, counted as characters. */
    private static final int OVERHEAD = 8;

    @Override
    public boolean isOn() {
        return settings.output().links();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        if (visit.own && visit.isReadable() && visit.html() != null) {
            visit.set(Field.LINKS, linksOf(visit, () -> visit.set(Field.TRUNCATED, true)));
        }
        return Next.proceed(visit);
    }

    /**
     * Returns a page's distinct links, and what it embeds if that is crawled. Resolved links can be far larger than their
     * page, so they count against its memory.
     */
    public static List<String> linksOf(Visit visit, Runnable ifCut) {
        CharBudget budget = new CharBudget(visit.response.body().memory());
        Set<String> distinct = new LinkedHashSet<>();
        Consumer<WebUrl> collector = link -> {
            if (!budget.isSpent() && distinct.add(link.toString())) {
                budget.spend(OVERHEAD + link.toString().length());
            }
        };
        HtmlPage html = visit.html();
        boolean whole = visit.forEachLink(collector);
        whole &= html == null || html.forEachAsset(collector);
        whole &= !visit.policy.settings.scope().assets() || OtherLinks.forEachAsset(visit, collector);
        if (!whole || budget.isSpent()) {
            ifCut.run();
        }
        return List.copyOf(distinct);
    }
}
