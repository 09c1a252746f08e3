package dev.bloomcrawl.output.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.text.Json;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.Attempt;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BoundedViewsTest {
    @ParameterizedTest
    @ValueSource(ints = {3, 240, 241, 242, 481, 100_000})
    void theTimelineCoversTheWholeRunInFewPoints(int seconds) {
        Timeline timeline = new Timeline();
        for (long second = 0; second <= seconds; second++) {
            timeline.sample(second * 1000, 50 + second * 7);
        }
        JsonNode points =
                JsonMapper.shared().readTree(Json.object(timeline::write)).get("timeline");

        assertThat(points.size()).isBetween(Math.min(seconds, 120), 241);
        assertThat(points.get(0).get(0).asDouble()).isLessThan(seconds / 100.0 + 1);
        assertThat(points.get(points.size() - 1).get(0).asDouble()).isEqualTo(seconds);
        assertThat(points).allMatch(point -> point.get(1).asDouble() == 7);
    }

    @Test
    void aBusyHostOutlastsAnyNumberOfOthers() {
        RequestActivity activity = new RequestActivity();
        for (int i = 0; i < 10_000; i++) {
            activity.record(new Attempt(WebUrl.parse("http://busy.test/"), 1, null));
            activity.record(new Attempt(WebUrl.parse("http://h" + i + ".test/"), 10_000 - i, "HTTP 500"));
        }
        JsonNode view = view(activity, Map.of());

        assertThat(view.get("hosts").toString())
                .contains("{\"host\":\"http://busy.test/\",\"requests\":10000,\"errors\":0,\"millis\":1,");
        assertThat(view.get("hosts").findValues("millis").stream()
                        .mapToInt(JsonNode::asInt)
                        .max())
                .as("the older hosts are forgotten")
                .hasValue(2047);
        assertThat(view.get("problems")).hasSize(12);
        assertThat(view.at("/problems/0/url").asString()).isEqualTo("http://h9999.test/");
    }

    @Test
    void aHostsTimeFollowsItsLatestRequests() {
        RequestActivity activity = new RequestActivity();
        for (int i = 0; i < 1003; i++) {
            activity.record(new Attempt(WebUrl.parse("http://a.test/"), i < 1000 ? 5 : 3000, null));
        }
        assertThat(view(activity, Map.of()).at("/hosts/0/millis").asInt()).isEqualTo(3000);
    }

    @Test
    void oneHostsErrorsDoNotPushOutAnothers() {
        RequestActivity activity = new RequestActivity();
        activity.record(new Attempt(WebUrl.parse("http://quiet.test/"), 1, "HTTP 404"));
        for (int i = 0; i < 100; i++) {
            activity.record(new Attempt(WebUrl.parse("http://noisy.test/" + i), 1, "HTTP 500"));
        }
        assertThat(view(activity, Map.of()).get("problems").findValuesAsString("url"))
                .hasSize(12)
                .startsWith("http://noisy.test/99")
                .endsWith("http://noisy.test/89", "http://quiet.test/");
    }

    @Test
    void aHostInTroubleComesFirstEvenIfItsFiguresAreForgotten() {
        RequestActivity activity = new RequestActivity();
        activity.record(new Attempt(WebUrl.parse("http://busy.test/"), 1, "HTTP 500"));
        assertThat(view(activity, Map.of("http://old.test", "down: HTTP 503"))
                        .get("hosts")
                        .findValuesAsString("trouble"))
                .containsExactly("down: HTTP 503", "");
    }

    private static JsonNode view(RequestActivity activity, Map<String, String> troubles) {
        return JsonMapper.shared().readTree(Json.object(json -> activity.write(json, troubles)));
    }
}
