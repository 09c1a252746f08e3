package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.pipeline.LinkStep;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.page.PageAudit;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes the tokens of the links that a signed-in crawl leaves alone, such as the one that signs out, out of what a page's line keeps. */
public record ActionTokenStep(SignedInScope signedIn) implements Step {
    private static final List<Field> WITH_LINKS = List.of(Field.LINKS, Field.MARKDOWN, Field.FIELDS, Field.AUDIT);
    private static final Pattern VALUE = Pattern.compile("(?<==)[\\w-]{8,}+");

    @Override
    public boolean isOn() {
        return signedIn.isInForce();
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        Set<WebUrl> marked = visit.get(LinkStep.UNSAFE_LINKS);
        if (marked == null || WITH_LINKS.stream().noneMatch(visit.page()::has)) {
            return Next.proceed(visit);
        }
        Set<String> tokens = new HashSet<>();
        visit.forEachLink(link -> {
            if (link.hasQuery() && (marked.contains(link) || signedIn.forbids(link))) {
                SignedInScope.tokensIn(link).forEach(tokens::add);
            }
        });
        for (Field field : tokens.isEmpty() ? List.<Field>of() : WITH_LINKS) {
            Object value = visit.page().get(field);
            visit.set(field, value == null ? null : masked(value, tokens));
        }
        return Next.proceed(visit);
    }

    private static Object masked(Object value, Set<String> tokens) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(item -> masked(item, tokens)).toList();
        }
        if (value instanceof Map<?, ?> members) {
            Map<Object, Object> copy = new LinkedHashMap<>();
            members.forEach((name, member) -> copy.put(name, masked(member, tokens)));
            return copy;
        }
        if (value instanceof PageAudit audit) {
            return audit.withUrls(url -> maskedText(url, tokens));
        }
        return value instanceof String text ? maskedText(text, tokens) : value;
    }

    private static String maskedText(String text, Set<String> tokens) {
        return VALUE.matcher(text).replaceAll(found -> tokens.contains(found.group()) ? "xxxxxxxx" : found.group());
    }
}
