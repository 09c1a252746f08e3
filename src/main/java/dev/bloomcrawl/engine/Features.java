package dev.bloomcrawl.engine;

import dev.bloomcrawl.login.ActionLinkStep;
import dev.bloomcrawl.audit.AuditStep;
import dev.bloomcrawl.worker.ChangeStep;
import dev.bloomcrawl.store.CommitLog;
import dev.bloomcrawl.extract.ContentStep;
import dev.bloomcrawl.duplicates.CopyAlarm;
import dev.bloomcrawl.duplicates.CopyHintStep;
import dev.bloomcrawl.duplicates.CopyStep;
import dev.bloomcrawl.extract.DocumentStep;
import dev.bloomcrawl.worker.HeadStep;
import dev.bloomcrawl.worker.HttpPageFetcher;
import dev.bloomcrawl.worker.LinkListStep;
import dev.bloomcrawl.worker.LinkStep;
import java.util.List;
import dev.bloomcrawl.worker.PageFetcher;
import dev.bloomcrawl.worker.Pipeline;
import dev.bloomcrawl.render.Rendering;
import dev.bloomcrawl.render.RenderingFetcher;
import dev.bloomcrawl.worker.RetryingFetcher;
import dev.bloomcrawl.worker.RobotsHandler;
import dev.bloomcrawl.config.Settings;
import dev.bloomcrawl.render.ShellStep;
import dev.bloomcrawl.worker.SideRequests;
import dev.bloomcrawl.login.SignedInFetcher;
import dev.bloomcrawl.worker.WorkerContext;

/** Lists the ways to fetch and the steps of the {@link Pipeline}. It is the one place that knows all the features. */
final class Features {
    private Features() {}

    static Pipeline pipeline(WorkerContext context, HelperPrograms helpers) {
        Settings settings = context.settings();
        CommitLog log = context.shard().log;
        RetryingFetcher requests = new RetryingFetcher(context);
        RobotsHandler robots = new RobotsHandler(context, requests);
        Rendering rendering = new Rendering(context, new SideRequests(context, robots), helpers.renderer(), helpers.cache());

        PageFetcher fetcher = new HttpPageFetcher(context, requests, robots);
        if (settings.render().isOn()) {
            fetcher = new RenderingFetcher(fetcher, rendering);
        }
        Settings.SignIn signIn = settings.fetch().signIn();
        if (signIn != null) {
            fetcher = new SignedInFetcher(fetcher, signIn, rendering);
        }

        return new Pipeline(context, robots, fetcher, List.of(
                new HeadStep(),
                new ActionLinkStep(context.policy().signedIn),
                new LinkStep(settings),
                new LinkListStep(settings),
                new AuditStep(settings),
                new ContentStep(settings),
                new DocumentStep(settings, helpers.pdfs()),
                new CopyStep(context.policy(), log),
                new CopyHintStep(settings, new CopyAlarm(log)),
                new ShellStep(settings),
                new ChangeStep()));
    }
}
