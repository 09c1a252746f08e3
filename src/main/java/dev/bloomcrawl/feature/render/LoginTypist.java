package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.feature.render.PageReader.Script;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Types a login's fields into a page and sends them, in several steps if the page asks for the name first. */
record LoginTypist(LivePage page, PageToRender login) {
    /** Returns the names of the fields that the page took. */
    Set<String> type() throws RenderException, InterruptedException {
        login.network().fillingForm();
        Map<String, String> left = new LinkedHashMap<>(login.form());
        while (!left.isEmpty() && !page.interceptor().submittedAForm()) {
            List<String> typed = page.reader().call(Script.LOGIN, "fill", left).list("typed", String.class);
            if (typed.isEmpty()) {
                break;
            }
            typed.forEach(left::remove);
            // A framework may enable its button only after it has seen the input.
            page.time().runFor(LivePage.LATER_ROUND_MILLIS);
            page.reader().call(Script.LOGIN, "submit");
            page.settle();
        }
        return login.form().keySet().stream()
                .filter(name -> !left.containsKey(name))
                .collect(Collectors.toSet());
    }

    /** Returns a script that gives another tab the storage that this one has. */
    String storageScript() throws RenderException, InterruptedException {
        return page.reader().call(Script.LOGIN, "storageScript").text("script");
    }
}
