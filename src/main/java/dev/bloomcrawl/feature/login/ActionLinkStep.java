package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.core.scope.SignedInScope;
import dev.bloomcrawl.pipeline.LinkStep;
import dev.bloomcrawl.pipeline.Next;
import dev.bloomcrawl.pipeline.Step;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import dev.bloomcrawl.pipeline.parse.TreeNeed;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Recognises the links that do something when a signed-in user follows them, by their markup and their words. */
public record ActionLinkStep(SignedInScope signedIn) implements Step {
    private static final List<String> MARKS =
            List.of("data-method", "data-turbo-method", "data-confirm", "data-turbo-confirm", "hx-post", "hx-delete");
    private static final Pattern WORDS = Pattern.compile(
            "(?iu)(?:log|sign)[ -]?(?:me )?(?:out|off)(?: \\(.*\\))?|(?:delete|remove|edit)(?: this(?: \\w+)?| page| post| account)?|unsubscribe"
                    + "|abmelden|ausloggen|löschen|bearbeiten|(?:se )?déconne\\p{L}+|supprimer|modifier|cerrar sesión|eliminar|editar|sair|uitloggen|выйти|удалить|ログアウト|削除|退出登录|退出|删除");

    /** These words also title pages, as "Watch" does a video. They mark an action only if the URL names them too. */
    private static final Pattern TOGGLE = Pattern.compile(
            "(?i)((?:un)?(?:watch|follow|subscribe|star|like)|upvote|downvote)(?: this(?: \\w+)?| page| topic| thread)?");

    @Override
    public boolean isOn() {
        return signedIn.isInForce();
    }

    @Override
    public TreeNeed treeNeed(Visit visit) {
        return visit.own ? TreeNeed.PLAIN : TreeNeed.NONE;
    }

    @Override
    public Next<Visit> apply(Visit visit) {
        HtmlPage html = visit.own && visit.isReadable() && visit.response.status() < 400 ? visit.html() : null;
        if (html != null) {
            visit.put(
                    LinkStep.UNSAFE_LINKS,
                    html.withTree(tree -> tree.document()
                            .selectStream("a[href], area[href]")
                            .filter(ActionLinkStep::isAction)
                            .map(link -> html.resolve(link.attr("href")))
                            .filter(link -> link != null && signedIn.onlyReads(link))
                            .collect(Collectors.toSet())));
        }
        return Next.proceed(visit);
    }

    private static boolean isAction(Element link) {
        return link.attr("rel").toLowerCase(Locale.ROOT).contains("nofollow")
                || MARKS.stream().anyMatch(link::hasAttr)
                || link.attr("onclick").contains("confirm(")
                || Stream.of(link.text(), link.attr("title"), link.attr("aria-label"))
                        .filter(words -> words.length() < 60)
                        .map(String::strip)
                        .anyMatch(words -> WORDS.matcher(words).matches() || toggles(words, link.attr("href")));
    }

    private static boolean toggles(String words, String href) {
        Matcher toggle = TOGGLE.matcher(words);
        // The word is the value of a parameter, or follows the number of the thing that it acts on.
        return toggle.matches()
                && Pattern.compile("(?i)(?:=|\\d/)" + toggle.group(1) + "/?(?:[?&;#]|$)")
                        .matcher(href)
                        .find();
    }
}
