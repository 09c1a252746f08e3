package dev.bloomcrawl.feature.audit;

import dev.bloomcrawl.pipeline.page.PageAudit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page that answers with 200, while its title or heading says no more than that it is missing. */
record SoftNotFound(Findings findings) implements Check {
    private static final Pattern SEPARATOR = Pattern.compile("\\s[-–—|·:]\\s|[:|]");
    private static final Pattern MISSING = Pattern.compile(
            "(?iu)\\W*(?:(?:oops|sorry)\\W+)?(?:(?:error )?404(?: error)?\\W*|(?:(?:error )?404\\W+)?(?:(?:th(?:e|is|at) )?(?:page|file|content|product|article) )?"
                    + "(?:not found|(?:could not|cannot|can[’']t|couldn[’']t) be found|does(?: not|n[’']t) exist)|nothing found"
                    + "|seite nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada|pagina non trovata|pagina niet gevonden"
                    + "|страница не найдена|ページが見つかりません|页面未找到|页面不存在)\\W*");

    @Override
    public void page(AuditedPage page) {
        PageAudit facts = page.facts();
        if (page.isContent() && !page.isErrorPage()) {
            // A title often ends in the site's name. An article about 404s has more words.
            Stream.of(page.line().title(), facts == null ? null : facts.heading())
                    .filter(words -> words != null
                            && words.length() < 100
                            && MISSING.matcher(SEPARATOR.split(words, 2)[0]).matches())
                    .findFirst()
                    .ifPresent(words -> findings.add(Finding.on(
                            Rule.SOFT_404, page.place(), "it answers with 200, but says \"" + words + "\"")));
        }
    }
}
