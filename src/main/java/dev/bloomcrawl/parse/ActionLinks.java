package dev.bloomcrawl.parse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;

/** Recognises the links that do something when a signed-in user follows them, by their markup and their words. */
final class ActionLinks {
    private static final List<String> MARKS =
            List.of("data-method", "data-turbo-method", "data-confirm", "data-turbo-confirm", "hx-post", "hx-delete");
    private static final Pattern WORDS = Pattern.compile(
            "(?iu)(?:log|sign)[ -]?(?:me )?(?:out|off)(?: \\(.*\\))?|(?:delete|remove|edit)(?: this(?: \\w+)?| page| post| account)?|unsubscribe"
                    + "|abmelden|ausloggen|löschen|bearbeiten|(?:se )?déconne\\p{L}+|supprimer|modifier|cerrar sesión|eliminar|editar|sair|uitloggen|выйти|удалить|ログアウト|削除|退出登录|退出|删除");

    private ActionLinks() {}

    static boolean isOne(Element link) {
        return link.attr("rel").toLowerCase(Locale.ROOT).contains("nofollow")
                || MARKS.stream().anyMatch(link::hasAttr)
                || link.attr("onclick").contains("confirm(")
                || Stream.of(link.text(), link.attr("title"), link.attr("aria-label"))
                        .anyMatch(words -> words.length() < 60
                                && WORDS.matcher(words.strip()).matches());
    }
}
