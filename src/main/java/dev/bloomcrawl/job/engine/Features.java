package dev.bloomcrawl.job.engine;

import dev.bloomcrawl.base.config.Settings;
import dev.bloomcrawl.core.store.CommitLog;
import dev.bloomcrawl.feature.audit.AuditStep;
import dev.bloomcrawl.feature.content.ContentStep;
import dev.bloomcrawl.feature.content.DocumentStep;
import dev.bloomcrawl.feature.copies.CopyAlarm;
import dev.bloomcrawl.feature.copies.CopyHintStep;
import dev.bloomcrawl.feature.copies.CopyStep;
import dev.bloomcrawl.feature.learn.LearnStep;
import dev.bloomcrawl.feature.learn.Learner;
import dev.bloomcrawl.feature.login.ActionLinkStep;
import dev.bloomcrawl.feature.login.ActionTokenStep;
import dev.bloomcrawl.feature.login.LoginHintStep;
import dev.bloomcrawl.feature.login.SignedInFetcher;
import dev.bloomcrawl.feature.render.Rendering;
import dev.bloomcrawl.feature.render.RenderingFetcher;
import dev.bloomcrawl.feature.render.ShellStep;
import dev.bloomcrawl.pipeline.ChangeStep;
import dev.bloomcrawl.pipeline.HeadStep;
import dev.bloomcrawl.pipeline.HttpPageFetcher;
import dev.bloomcrawl.pipeline.KeepStep;
import dev.bloomcrawl.pipeline.LinkListStep;
import dev.bloomcrawl.pipeline.LinkStep;
import dev.bloomcrawl.pipeline.PageFetcher;
import dev.bloomcrawl.pipeline.Pipeline;
import dev.bloomcrawl.pipeline.ReferrerPolicyStep;
import dev.bloomcrawl.pipeline.RetryingFetcher;
import dev.bloomcrawl.pipeline.RobotsHandler;
import dev.bloomcrawl.pipeline.SavedPageFetcher;
import dev.bloomcrawl.pipeline.SideRequests;
import dev.bloomcrawl.pipeline.VolatilityStep;
import dev.bloomcrawl.pipeline.WorkerContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the ways to fetch and the steps of the {@link Pipeline}. It is the one place that knows all the features. */
final class Features {
    private Features() {}

    static Pipeline pipeline(
            WorkerContext context, HelperPrograms helpers, Learner learner, SavedPageFetcher.@Nullable Source saved) {
        Settings settings = context.settings();
        CommitLog log = context.shard().log;
        RetryingFetcher requests = new RetryingFetcher(context);
        RobotsHandler robots = new RobotsHandler(context, requests);
        Rendering rendering =
                new Rendering(context, new SideRequests(context, robots), helpers.renderer(), helpers.cache());

        PageFetcher fetcher = new HttpPageFetcher(context, requests, robots);
        if (settings.render().isOn()) {
            fetcher = new RenderingFetcher(fetcher, rendering);
        }
        Settings.Login signIn = settings.fetch().login();
        if (signIn != null) {
            fetcher = new SignedInFetcher(fetcher, signIn, rendering);
        }

        return new Pipeline(
                context,
                robots,
                saved == null ? fetcher : new SavedPageFetcher(context, saved),
                List.of(
                        new HeadStep(),
                        new ReferrerPolicyStep(context),
                        new ActionLinkStep(context.policy().signedIn),
                        new LoginHintStep(settings),
                        new LinkStep(settings),
                        new LinkListStep(settings),
                        new AuditStep(settings, context.fetcher()::missesFolder),
                        new KeepStep(settings),
                        new ContentStep(settings, context.shard()),
                        new DocumentStep(settings, helpers.pdfs()),
                        new ActionTokenStep(context.policy().signedIn),
                        new CopyStep(context.policy(), log),
                        new LearnStep(settings, learner, context.shard()),
                        new CopyHintStep(settings, new CopyAlarm(log)),
                        new ShellStep(settings),
                        new ChangeStep(),
                        new VolatilityStep(context)));
    }
}
