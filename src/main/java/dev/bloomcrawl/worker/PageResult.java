package dev.bloomcrawl.worker;

import dev.bloomcrawl.extract.Documents;
import dev.bloomcrawl.extract.MainText;
import dev.bloomcrawl.fetch.Body;
import dev.bloomcrawl.fetch.Failure;
import dev.bloomcrawl.fetch.FetchResult;
import dev.bloomcrawl.output.PageRecord;
import dev.bloomcrawl.parse.ContentKind;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.render.RenderedPage;
import dev.bloomcrawl.scope.UrlPolicy;
import dev.bloomcrawl.shard.LinkIntake;
import dev.bloomcrawl.store.Change;
import dev.bloomcrawl.store.Commit;
import dev.bloomcrawl.store.FetchHistory;
import dev.bloomcrawl.store.Gap;
import dev.bloomcrawl.store.MetadataKey.Topic;
import dev.bloomcrawl.store.OutputLine;
import dev.bloomcrawl.store.QueuedUrl;
import dev.bloomcrawl.store.QueuedUrl.Kind;
import dev.bloomcrawl.store.Totals;
import dev.bloomcrawl.store.Totals.Count;
import dev.bloomcrawl.url.Fingerprint;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The final response to a request, with the record and attachments that are made from it. For one thread. */
public final class PageResult implements AutoCloseable {
    private static final Pattern VALIDATOR = Pattern.compile("[ -~]{1,512}");

    public final QueuedUrl entry;
    public final FetchResult response;
    public final PageRecord page;
    public final Fingerprint fingerprint;

    /** It is one of the crawl's own pages, and not just embedded or checked. */
    final boolean own;

    /** Null in the first pass, and for a URL that is new in this one. */
    public final @Nullable FetchHistory before;

    /** Takes the links that a program's callback adds. */
    public final LinkIntake intake;

    private final List<Commit.Attachment> attachments = new ArrayList<>(0);
    /** What the browser made of it, or null. */
    @Nullable
    RenderedPage rendered;

    /** The requests of its scripts that got no good response. */
    List<PageResources.Miss> misses = List.of();

    /** Its main content, if pages are compared. */
    @Nullable
    MainText mainText;

    /** It is not the page that was asked for, so nothing is taken from it. */
    boolean isStandIn;

    private boolean contentDropped;
    private final PageOutput output;
    private @Nullable HtmlPage html;
    private boolean parsed;

    public final UrlPolicy policy;

    PageResult(WorkerContext context, PageRequest request, FetchResult response) {
        this.own = request.own();
        this.policy = context.policy();
        this.intake = context.intake();
        this.output = context.output();
        this.entry = request.lease().entry();
        this.before = request.before();
        this.response = response;
        fingerprint = policy.fingerprint(entry.url(), entry.kind());
        page = new PageRecord(
                entry.url().toString(),
                entry.depth(),
                entry.referrer(),
                response.startedAt(),
                response.elapsedMillis(),
                entry.attempts() + 1);
        page.status = response.status();
        page.contentType = ContentKind.essence(response.contentType());
        page.length = response.length();
        page.truncated = response.isTruncated();
        page.challenge = response.botCheck() != null && response.redirect() == null;
        isStandIn = page.challenge;
        Failure failure = response.failure();
        if (failure != null) {
            page.fail(failure.error(), failure.detail());
        }
    }

    /** Returns whether an output may store its body: it was downloaded, and the URL gets a line. */
    public boolean hasBodyToKeep() {
        return entry.kind().hasLine() && response.isDownloaded() && !contentDropped;
    }

    /** Returns whether it is one of the crawl's own pages, and came whole and well. */
    boolean isGoodPage() {
        return own && page.status / 100 == 2 && page.error == null && !isStandIn;
    }

    /** Keeps its body, and all that was taken from it, out of the outputs. */
    void dropContent() {
        contentDropped = true;
        page.dropContent();
    }

    /** Adds something to the commit that ends this request. */
    public void attach(Commit.Attachment attachment) {
        attachments.add(attachment);
    }

    /** Returns the parsed page, as rendered if it was, or null if it is not HTML. It is parsed on the first call. */
    public @Nullable HtmlPage html() {
        if (!parsed) {
            parsed = true;
            html = PageReader.parse(this, policy);
        }
        return html;
    }

    /** Returns the page as the browser left it, in UTF-8, or null if it was not rendered. */
    public @Nullable Body renderedHtml() {
        return rendered == null ? null : rendered.html();
    }

    public byte @Nullable [] screenshot() {
        return rendered == null ? null : rendered.screenshot();
    }

    /** Gives back the memory of the parsed page. It is parsed again if it is needed. */
    void forgetHtml() {
        parsed = false;
        html = null;
        response.body().memory().close();
    }

    /** Goes back to the server's HTML. */
    void dropRendered() {
        if (rendered != null) {
            rendered.close();
            rendered = null;
        }
        forgetHtml();
    }

    @Override
    public void close() {
        dropRendered();
        response.close();
    }

    /** Returns whether it is an outward page, which was only checked. */
    boolean isUnreadPage() {
        return !own
                && entry.kind() == Kind.PAGE
                && page.status / 100 == 2
                && ContentKind.of(response.contentType()) != ContentKind.MEDIA;
    }

    /** Adds what the outputs have staged to the commit that ends the request. */
    void attachTo(Commit commit) {
        attachments.forEach(commit::attach);
        recordSecondAnswer(commit);
    }

    /** A URL that a redirect led back to gets no second line, but an audit must know how the round trip ended. */
    private void recordSecondAnswer(Commit commit) {
        if (entry.kind() == Kind.REVISIT && !entry.chain().isEmpty() && page.error == null) {
            commit.put(
                    Topic.SECOND_ANSWER.of(fingerprint.hex()),
                    page.status + " " + Objects.requireNonNullElse(page.location, ""));
        }
    }

    /** Adds it to the counts, in the commit that ends it. */
    void countIn(Commit commit) {
        Totals totals = commit.totals();
        totals.add(Count.BODY_BYTES, Math.max(0, page.length));

        totals.add(Count.CHALLENGES, page.challenge && entry.kind().hasLine() ? 1 : 0);
        totals.add(Count.COPIES, page.duplicateOf != null ? 1 : 0);
        totals.add(Count.RENDERED, page.rendered ? 1 : 0);
        totals.add(Count.RENDER_ERRORS, page.renderError != null ? 1 : 0);

        if (!misses.isEmpty() || (before != null && page.rendered)) {
            commit.put(
                    Topic.MISSES.of(fingerprint.hex()),
                    misses.stream().limit(5).map(Object::toString).collect(Collectors.joining("\n")));
        }
    }

    /** Returns its line, once the record is filled in, or null if it is not to have one. */
    @Nullable
    OutputLine line() {
        if (!entry.kind().hasLine()) {
            return null;
        }
        boolean asset = entry.kind().isEmbedded();
        FetchHistory history;
        Change change;
        if (before != null && page.status == 304) {
            history = before.confirmed(asset);
            change = Change.SAME;
        } else {
            int status = page.error == null && !page.challenge ? page.status : 0;
            long digest = page.location != null
                    ? Fingerprint.of(page.location).low()
                    : status / 100 == 2 ? contentDigest() : 0;
            history = new FetchHistory(
                    0,
                    -1,
                    status,
                    asset,
                    false,
                    policy.readingOf(own),
                    digest,
                    page.length,
                    validator("ETag", status),
                    validator("Last-Modified", status),
                    gaps());
            change = policy.pass == 1
                    ? null
                    : before == null ? Change.NEW : ChangeDetector.compare(before, history, page, output);
        }
        page.pass = change == null ? 0 : policy.pass;
        page.change = change == null ? null : change.label();
        return new OutputLine(page.toLine(), page.status, page.error != null, change, fingerprint, history);
    }

    /** Returns whether the answer says nothing about the page: it is neither good, nor a redirect, nor a 404 or 410. */
    boolean isInconclusive() {
        return page.error != null
                || page.challenge
                || page.renderError != null
                || !(page.status / 100 == 2 || page.location != null || page.status == 404 || page.status == 410);
    }

    private Set<Gap> gaps() {
        Set<Gap> gaps = EnumSet.noneOf(Gap.class);
        if (page.truncated) {
            gaps.add(Gap.TRUNCATED);
        }
        HtmlPage unrendered = !policy.settings.render().isOn() && isGoodPage() ? html() : null;
        if (unrendered != null && unrendered.looksLikeShell()) {
            gaps.add(Gap.SHELL);
        }
        if (!misses.isEmpty()) {
            gaps.add(Gap.FAILED_REQUESTS);
        }
        String text = page.text != null ? page.text : page.markdown;
        if (text != null
                && text.isBlank()
                && page.charset == null
                && Documents.isPdf(response.body().start())) {
            gaps.add(Gap.NO_TEXT);
        }
        if (own && before != null && before.hasContent() && isInconclusive()) {
            gaps.add(Gap.STALE);
        }
        return gaps;
    }

    private long contentDigest() {
        return rendered != null ? rendered.html().digest() : response.digest();
    }

    /** Returns an ETag or Last-Modified value. One that is not ASCII is dropped, as it could not be sent back unchanged. */
    private @Nullable String validator(String header, int status) {
        // Keep none for rendered pages or copies: their data or their original can change while their HTML does not.
        // A page that was cut short must come whole once the limit is raised.
        String value = status / 100 == 2
                        && !page.rendered
                        && page.renderError == null
                        && page.duplicateOf == null
                        && !page.truncated
                ? response.header(header)
                : null;
        return value != null && VALIDATOR.matcher(value).matches() ? value : null;
    }
}
