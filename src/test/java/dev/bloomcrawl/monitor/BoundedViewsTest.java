package dev.bloomcrawl.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.fetch.Attempt;
import dev.bloomcrawl.output.Json;
import dev.bloomcrawl.url.WebUrl;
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
        JsonNode view = JsonMapper.shared().readTree(Json.object(activity::write));

        assertThat(view.get("hosts").toString())
                .contains("{\"host\":\"http://busy.test/\",\"requests\":10000,\"errors\":0,\"millis\":1}");
        assertThat(view.get("hosts").findValues("millis").stream()
                        .mapToInt(JsonNode::asInt)
                        .max())
                .as("the older hosts are forgotten")
                .hasValue(2047);
        assertThat(view.get("problems")).hasSize(12);
        assertThat(view.at("/problems/0/url").asString()).isEqualTo("http://h9999.test/");
    }
}
