package dev.bloomcrawl.feature.render;

import dev.bloomcrawl.core.store.Gap;
import dev.bloomcrawl.core.store.MetadataKey.Topic;
import dev.bloomcrawl.core.store.Totals.Count;
import dev.bloomcrawl.feature.render.FailedRequest.Kind;
import dev.bloomcrawl.pipeline.RenderedPage;
import dev.bloomcrawl.pipeline.RenderedPage.Content;
import dev.bloomcrawl.pipeline.RenderedPage.More;
import dev.bloomcrawl.pipeline.Visit;
import dev.bloomcrawl.pipeline.page.Field;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Judges what came of rendering one page, and writes that into its visit. A page that may lack content gets a
 * {@code render_error} with the cause.
 */
record RenderVerdict(Visit visit, DataRequests requests, Sent sent) {
    /** What the server's HTML was like. */
    record Sent(boolean runsScripts, boolean isShell, boolean hasEmptyMountPoint, int textBytes) {}

    private static final Logger LOG = LoggerFactory.getLogger(RenderVerdict.class);

    /** Returns the failed requests that count. */
    List<FailedRequest> judge() {
        RenderedPage rendered = visit.rendered();
        List<FailedRequest> all = Stream.concat(requests.failures().stream(), requests.denied().stream())
                .toList();
        List<FailedRequest> counted =
                visit.policy.signedIn.sendsCredentials(visit.entry.url()) ? all : requests.worthNaming();
        if (rendered == null) {
            return counted;
        }
        noteWhatIsLeft(rendered);
        String emptiness = emptinessOf(rendered);
        if (emptiness == null) {
            visit.set(Field.RENDER_ERROR, doubtAbout(rendered, counted));
            return counted;
        }
        visit.set(Field.RENDER_ERROR, emptiness);
        // Unless the server's HTML says more, the page stays rendered for its links and its title.
        if (!sent.isShell()
                || (hasNoLinks()
                        && (rendered.unfinished() != null
                                || requests.likeliestCause().isPresent()))) {
            visit.readAs(null);
        }
        return Stream.concat(all.stream(), counted.stream()).distinct().toList();
    }

    private void noteWhatIsLeft(RenderedPage rendered) {
        if (rendered.more() == More.CUT || rendered.html().isCut()) {
            visit.set(Field.TRUNCATED, true);
        } else if (rendered.more() != More.NONE) {
            visit.addGap(rendered.more() == More.ON_SCROLLING ? Gap.NOT_SCROLLED : Gap.NOT_PRESSED);
        }
        if (visit.policy.settings.render().click() != null) {
            visit.count(rendered.hadNamedButton() ? Count.CLICK_MATCHES : Count.CLICK_MISSES);
        }
        RenderedPage.Screenshot picture = rendered.screenshot();
        if (visit.policy.settings.render().screenshots() && (picture == null || picture.isCut())) {
            visit.set(Field.SCREENSHOT_TRUNCATED, true);
            visit.addGap(Gap.SCREENSHOT_CUT);
        }
    }

    /** Returns why the page has no content, or null if it has some or only leads to another. */
    private @Nullable String emptinessOf(RenderedPage rendered) {
        Content content = rendered.content();
        Optional<FailedRequest> cause = requests.likeliestCause();
        boolean isBare = sent.isShell() && (isOnlyAnApology(content, cause) || wasNeverBuilt(rendered, cause));
        // A page may be nothing but a menu.
        boolean isBuilt =
                content.isBuilt() || (content == Content.ONLY_MENUS && !sent.hasEmptyMountPoint() && !lostText());
        boolean leadsOn = rendered.navigations().stream().anyMatch(target -> !Reloads.isOf(visit, target));
        if (!sent.runsScripts() || (isBuilt && !isBare) || (leadsOn && sent.isShell())) {
            return null;
        }
        String state = content == Content.PLACEHOLDER ? "it stayed at its placeholder" : "it stayed empty";
        if (cause.isPresent()) {
            return state + ", and " + cause.get();
        }
        if (rendered.unfinished() != null) {
            return rendered.unfinished();
        }
        if (!rendered.thrown().isEmpty()) {
            return state + ", and a script threw " + rendered.thrown();
        }
        return state + (rendered.navigations().isEmpty() ? ", though no request failed" : ", and only reloads itself");
    }

    /** A few words and no link are what an app shows when its data is refused. After a 404 they are its true answer. */
    private boolean isOnlyAnApology(Content content, Optional<FailedRequest> cause) {
        return content == Content.LITTLE
                && cause.filter(failed -> failed.kind() != Kind.MISSING).isPresent()
                && hasNoLinks();
    }

    /** Something of its own failed, and all that it shows is the frame that the server sent. */
    private boolean wasNeverBuilt(RenderedPage rendered, Optional<FailedRequest> cause) {
        boolean failed = cause.filter(requests::isOwnData).isPresent()
                || (cause.isEmpty() && !rendered.thrown().isEmpty());
        HtmlPage html = failed && sent.hasEmptyMountPoint() ? visit.html() : null;
        return html != null && html.textBytes() <= sent.textBytes();
    }

    /** Returns why a page that has content may lack some, or null. */
    private @Nullable String doubtAbout(RenderedPage rendered, List<FailedRequest> failures) {
        if (rendered.unfinished() != null) {
            return rendered.unfinished();
        }
        FailedRequest more = requests.failedWhileExploring();
        if (more != null) {
            return "it has more to show, but " + more;
        }
        // A long poll is unanswered in every pass. What was answered the last time may have held content.
        boolean wasWhole = visit.before != null
                && visit.before.hasContent()
                && !visit.before.gaps().contains(Gap.FAILED_REQUESTS)
                && visit.earlierPage().isRendered();
        return failures.stream()
                .filter(failed -> requests.failedForNow(failed, rendered.content() != Content.FULL)
                        || (wasWhole && failed.kind() == Kind.UNANSWERED && requests.isOwnData(failed)))
                .findFirst()
                .map(failed -> "it may lack content, as " + failed)
                .orElse(null);
    }

    /** Counts the page, and stores its failed requests for {@code why}. */
    void record(List<FailedRequest> failures) {
        visit.put(RenderingFetcher.FAILED_REQUESTS, failures);
        if (visit.rendered() != null) {
            visit.set(Field.RENDERED, true);
            visit.count(Count.RENDERED);
        }
        if (visit.page().has(Field.RENDER_ERROR)) {
            visit.count(Count.RENDER_ERRORS);
            // After a denial the page is usually asked for again, with a new login.
            LOG.atLevel(failures.stream().anyMatch(FailedRequest::wasDenied) ? Level.INFO : Level.WARN)
                    .log(
                            "{} could not be rendered: {}",
                            visit.entry.url(),
                            visit.page().renderError());
        }
        if (!failures.isEmpty()) {
            visit.addGap(Gap.FAILED_REQUESTS);
        }
        if (!failures.isEmpty() || visit.before != null) {
            String first = failures.stream().limit(5).map(Object::toString).collect(Collectors.joining("\n"));
            visit.onCommit(commit -> commit.put(Topic.FAILED_REQUESTS.of(visit.fingerprint.hex()), first));
        }
    }

    private boolean lostText() {
        HtmlPage html = visit.html();
        return html == null || html.textBytes() < sent.textBytes();
    }

    private boolean hasNoLinks() {
        HtmlPage html = visit.html();
        return html == null || !html.hasLinks();
    }
}
