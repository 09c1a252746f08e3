package dev.bloomcrawl.job.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.core.store.MetadataKey;
import dev.bloomcrawl.testing.Browsers;
import dev.bloomcrawl.testing.FakeNetwork;
import dev.bloomcrawl.testing.Pages;
import dev.bloomcrawl.testing.Reply;
import dev.bloomcrawl.testing.Site;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random outages, kills and resumes over a generated site, on a fake clock. */
class SimulationTest extends CrawlTestBase {
    private static final int HOSTS = 5;
    private static final int PAGES = 120;

    private enum Trouble {
        BAD_GATEWAY,
        HANGS_UP,
        ONLY_PAGES_FAIL,
        UNAVAILABLE
    }

    private record Outage(Trouble trouble, long until) {}

    private final Map<String, Outage> outages = new ConcurrentHashMap<>();
    private volatile long offlineUntil;
    private Stepper stepper;

    @ParameterizedTest
    @MethodSource("seeds")
    void everyGoodPageEndsWithOneLineOf200(long seed) throws IOException {
        Random random = new Random(seed);
        stepper = new Stepper(seed, clock.now());
        clock = stepper;
        firstRetryWait = Duration.ofSeconds(1);
        originsInMemory = 2 + random.nextInt(HOSTS);
        site.answer("*", this::reply).answer("/robots.txt", this::reply);
        network = new FakeNetwork(site.address()) {
            @Override
            public List<InetAddress> resolve(String host) throws UnknownHostException {
                if (stepper.time() < offlineUntil) {
                    throw new UnknownHostException(host);
                }
                return super.resolve(host);
            }
        };
        create(
                        urlOf(0),
                        "scope.mode=any",
                        "threads=1",
                        "politeness.delay=700ms",
                        "fetch.outage_wait=1m",
                        "fetch.retries=" + (1 + random.nextInt(3)))
                .close();
        int runs = 0;
        for (boolean done = false; !done; runs++) {
            assertThat(runs).as("the crawl ends").isLessThan(200);
            try (Crawl crawl = open()) {
                stepper.begin(crawl);
                done = runUntilKilled(crawl, random) && crawl.totals().queued() == 0;
            }
        }
        assertThat(Pages.in(dir).lines().stream()
                        .map(line -> line.get("url").asString() + " "
                                + line.path("status").asInt(0)))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, PAGES)
                        .mapToObj(page -> urlOf(page) + (isBroken(page) ? " 502" : " 200"))
                        .toList());
        assertThat(runs).as("it was killed").isGreaterThan(1);
        assertThat(warnings.text()).as("it met outages").contains("is down");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aLoginCopiesAndASecondPassLoseNoPageEither(long seed) throws IOException {
        simulateBothPasses(new MembersSite(false), seed);
    }

    @Test
    @Tag("slow")
    void norDoesRendering() throws IOException {
        Browsers.assumeOne();
        simulateBothPasses(new MembersSite(true), 1, "render.mode=auto");
    }

    private void simulateBothPasses(MembersSite members, long seed, String... more) throws IOException {
        Random random = new Random(seed);
        stepper = new Stepper(seed, clock.now());
        clock = stepper;
        firstRetryWait = Duration.ofSeconds(1);
        variables.putAll(MembersSite.VARIABLES);
        Function<Site.Request, Site.Handler> reply =
                request -> stepper.time() < offlineUntil ? Reply.status(502) : members.reply(request);
        site.answer("*", reply).answer("/robots.txt", reply);
        create(Stream.concat(MembersSite.SETTINGS.stream(), Stream.of(more)).toArray(String[]::new))
                .close();
        int runs = finishThroughKills(random);
        members.check(dir, temp);
        members.publishSecondEdition();
        nextPass = RecrawlFilter.all();
        runs += finishThroughKills(random);
        members.check(dir, temp);
        assertThat(runs).as("it was killed").isGreaterThan(2);
    }

    /** Runs the product's own loop, with an outage or a kill now and then, and returns the number of runs. */
    private int finishThroughKills(Random random) throws IOException {
        for (int runs = 1; ; runs++) {
            assertThat(runs).as("the crawl ends").isLessThan(200);
            try (Crawl crawl = open()) {
                stepper.run(crawl, () -> {
                    if (stepper.time() > offlineUntil && random.nextInt(20) == 0) {
                        offlineUntil = stepper.time()
                                + Duration.ofSeconds(1 + random.nextInt(6)).toNanos();
                    } else if (random.nextInt(20) == 0) {
                        throw new Killed();
                    }
                });
                return runs;
            } catch (Killed e) {
                // What was not committed is lost, and the next run carries on.
            }
        }
    }

    private static final class Killed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    /** Six by default; -Dseeds=N tries more. */
    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 6));
    }

    /** Returns true if the run came to its end first. */
    private boolean runUntilKilled(Crawl crawl, Random random) {
        while (random.nextInt(150) != 0) {
            long until =
                    stepper.time() + Duration.ofSeconds(1 + random.nextInt(90)).toNanos();
            String host = hostOf(random.nextInt(HOSTS));
            if (random.nextInt(25) == 0) {
                Trouble trouble = Trouble.values()[random.nextInt(Trouble.values().length)];
                // Without one good page, nothing tells this kind of outage from a site of broken pages.
                if (trouble != Trouble.ONLY_PAGES_FAIL
                        || crawl.run.engine.shard.store.metadata(MetadataKey.Topic.ANSWERED.of("http://" + host))
                                != null) {
                    outages.put(host, new Outage(trouble, until));
                }
            } else if (random.nextInt(300) == 0) {
                offlineUntil = until;
            }
            if (!stepper.work()) {
                if (crawl.run.engine.committer.commitAndCheckFinished()) {
                    return true;
                }
                stepper.pass(Duration.ofMillis(700));
            }
        }
        return false;
    }

    private Site.Handler reply(Site.Request request) {
        Outage outage = outages.get(request.host());
        Trouble trouble = stepper.time() < offlineUntil
                ? Trouble.HANGS_UP
                : outage != null && stepper.time() < outage.until() ? outage.trouble() : null;
        boolean robots = request.target().equals("/robots.txt");
        if (trouble == Trouble.HANGS_UP) {
            return (unused, out) -> out.close();
        }
        if (trouble != null && !(robots && trouble == Trouble.ONLY_PAGES_FAIL)) {
            return Reply.status(trouble == Trouble.UNAVAILABLE ? 503 : 502);
        }
        if (robots) {
            return Reply.status(404);
        }
        int page = Integer.parseInt(request.target().substring(1));
        return isBroken(page)
                ? Reply.status(502)
                : Reply.links(IntStream.of(2 * page + 1, 2 * page + 2, page / 3)
                        .filter(link -> link < PAGES)
                        .mapToObj(SimulationTest::urlOf)
                        .toArray(String[]::new));
    }

    /** Only pages without children, so that every page can be reached. */
    private static boolean isBroken(int page) {
        return page >= PAGES / 2 && page % 13 == 0;
    }

    private static String hostOf(int page) {
        return "h" + page % HOSTS + ".test";
    }

    private static String urlOf(int page) {
        return "http://" + hostOf(page) + "/" + page;
    }
}
