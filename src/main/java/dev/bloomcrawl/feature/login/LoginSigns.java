package dev.bloomcrawl.feature.login;

import dev.bloomcrawl.pipeline.parse.BoundedSelector;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jsoup.nodes.Element;

/** Tells by a URL or by a page's markup that a site asks for a login. */
final class LoginSigns {

    private static final BoundedSelector PASSWORD = new BoundedSelector("input[type=password]");

    private LoginSigns() {}

    static boolean hasPasswordField(HtmlPage page) {
        return page.has(PASSWORD);
    }

    /** Returns whether a page asks for a login's fields, with one password. A form that changes the password does not. */
    static boolean asksFor(Set<String> fields, HtmlPage page) {
        return asksAtOnceFor(fields, page) || (fields.size() > 1 && asksForTheNameFirst(fields, page));
    }

    /** Returns whether a page asks for the password among a login's fields, as its last step does. */
    static boolean asksForAPartOf(Set<String> fields, HtmlPage page) {
        return hasPasswordField(page) && fields.stream().anyMatch(name -> asksAtOnceFor(Set.of(name), page));
    }

    /** A member's page may have a search for users, so this takes a form that says that it signs in. */
    private static boolean asksForTheNameFirst(Set<String> fields, HtmlPage page) {
        return page.withTree(tree -> {
            LoginForm form = LoginForm.find(page, tree.document(), Map.of(), fields);
            return form != null && !form.names().containsAll(fields) && form.saysThatItSignsIn();
        });
    }

    private static boolean asksAtOnceFor(Set<String> fields, HtmlPage page) {
        return page.withTree(tree -> PASSWORD.select(tree.document()).stream()
                .filter(password -> password.closest("template") == null)
                .map(password -> Objects.requireNonNullElse(password.closest("form"), tree.document()))
                .distinct()
                .map(form -> form.select("input, select, textarea, button"))
                .anyMatch(controls -> isLogin(controls, fields)));
    }

    private static boolean isLogin(List<Element> controls, Set<String> fields) {
        return controls.stream().filter(FormEntries::isPassword).count() == 1
                && fields.stream()
                        .allMatch(name -> controls.stream()
                                .anyMatch(control -> name.equals(control.attr("name")) || name.equals(control.id())));
    }
}
