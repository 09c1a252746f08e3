package dev.bloomcrawl.job.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.engine.CrawlTestBase;
import dev.bloomcrawl.job.engine.RecrawlFilter;
import dev.bloomcrawl.testing.Child;
import dev.bloomcrawl.testing.Prose;
import dev.bloomcrawl.testing.Reply;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The protocol's own client asks a real process. */
class ToolServerTest extends CrawlTestBase {
    @Test
    void anAssistantSearchesReadsInPagesAndLearnsOfGaps() throws Exception {
        String sections = IntStream.range(0, 40)
                .mapToObj(n -> "<h2 id=s%d>Part %d</h2><p>marker%dx %s".formatted(n, n, n, Prose.of(n, 200)))
                .collect(joining());
        site.on("/", Reply.links("/long", "/down", "/old"))
                .on("/long", Reply.html("<title>Long</title><main>" + sections))
                .on("/old", Reply.status(301).with("Location", "/long"))
                .on("/down", Reply.status(500));
        crawl("output.markdown=true", "fetch.retries=0");
        int asked = site.requests().size();
        List<String> command = Child.builder(temp, "mcp", dir.toString()).command();
        ServerParameters server = ServerParameters.builder(command.get(0))
                .args(command.subList(1, command.size()))
                .build();

        try (McpSyncClient client = McpClient.sync(new StdioClientTransport(server, McpJsonDefaults.getMapper()))
                .initializationTimeout(Duration.ofMinutes(1))
                .requestTimeout(Duration.ofMinutes(1))
                .build()) {
            client.initialize();
            assertThat(client.listTools().tools())
                    .allMatch(tool -> tool.annotations().readOnlyHint())
                    .map(McpSchema.Tool::name)
                    .containsExactlyInAnyOrder("search", "read_page", "list_pages", "status");
            assertThat(call(client, "search", Map.of("query", "marker39x"))).contains("http://a.test/long#s39");
            assertThat(call(client, "read_page", Map.of("url", "http://a.test/long#s39")))
                    .contains("marker39x")
                    .doesNotContain("marker0x");
            List<String> parts = new ArrayList<>();
            do {
                parts.add(call(client, "read_page", Map.of("url", "a.test/old", "page", parts.size() + 1)));
            } while (parts.get(parts.size() - 1).contains("call again with page="));
            assertThat(parts).hasSizeGreaterThan(2).allMatch(part -> part.length() < Paging.BUDGET + 200);
            assertThat(Pattern.compile("marker\\d+x")
                            .matcher(String.join("", parts))
                            .results())
                    .hasSize(40);
            assertThat(call(client, "read_page", Map.of("url", "http://a.test/down")))
                    .startsWith("error")
                    .contains("HTTP 500");
            assertThat(call(client, "read_page", Map.of("url", "/etc/passwd"))).startsWith("error");
            assertThat(call(client, "search", Map.of())).startsWith("error");
            assertThat(call(client, "list_pages", Map.of("match", "LONG"))).isEqualTo("http://a.test/long Long\n");
            assertThat(call(client, "status", Map.of()))
                    .contains("began at http://a.test/", "0 hours ago", "1 page did not come");
            assertThat(site.requests()).hasSize(asked);

            site.on("/down", Reply.html("<main><p>Back at last."));
            recrawl(RecrawlFilter.all());
            assertThat(call(client, "read_page", Map.of("url", "http://a.test/down")))
                    .contains("Back at last");
            assertThat(call(client, "search", Map.of("query", "\"back at last\"")))
                    .contains("http://a.test/down");
        }
    }

    @Test
    void aLineThatIsNoMessageIsPassedOverAndTheLastAnswerIsWritten() throws Exception {
        site.on("/", Reply.html("<title>Home</title><p>Welcome"));
        crawl("output.markdown=true");
        String input = """
    not json
    {'jsonrpc':'2.0','id':1,'method':'initialize','params':{'protocolVersion':'2025-11-25','capabilities':{},'clientInfo':{'name':'t','version':'1'}}}
    {'jsonrpc':'2.0','method':'notifications/initialized'}
    {}
    {'jsonrpc':'2.0','id':2,'method':'tools/call','params':{'name':'list_pages'}}""";
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        try (CrawlTools tools = new CrawlTools(List.of(new CrawlDirectory(dir)), records -> List.of())) {
            ToolServer.serve(
                    tools, new ByteArrayInputStream(input.replace('\'', '"').getBytes(UTF_8)), out);
        }

        assertThat(out.toString(UTF_8)).hasLineCount(2).contains("http://a.test/ Home");
    }

    @Test
    void pagesLoseNothingAndCutNoCharacter() {
        List<String> lines =
                List.of("short", "\ud83d\ude00".repeat(Paging.BUDGET) + "x", "", "y".repeat(Paging.BUDGET - 1), "end");
        int last = Paging.pageOfLast(lines.stream());

        List<String> pages = IntStream.rangeClosed(1, last)
                .mapToObj(page -> Paging.page(lines.stream(), page).replace(Paging.more(page), ""))
                .toList();

        assertThat(String.join("", pages)).isEqualTo(String.join("\n", lines) + "\n");
        assertThat(pages).allMatch(page -> page.length() <= Paging.BUDGET && page.equals(PlainText.wellFormed(page)));
        assertThatThrownBy(() -> Paging.page(lines.stream(), last + 1)).hasMessageContaining("ends with page " + last);
    }

    private static String call(McpSyncClient client, String tool, Map<String, Object> arguments) {
        McpSchema.CallToolResult result = client.callTool(
                McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
        return (Boolean.TRUE.equals(result.isError()) ? "error: " : "")
                + ((McpSchema.TextContent) result.content().get(0)).text();
    }
}
