package dev.bloomcrawl.cli;

import dev.bloomcrawl.base.text.Figures;
import dev.bloomcrawl.core.crawldir.CrawlDirectory;
import dev.bloomcrawl.job.mcp.CrawlTools;
import dev.bloomcrawl.job.mcp.ToolServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "mcp",
        description = {
            "Let an assistant search and read crawls, as an MCP server.",
            "It speaks on standard input and output, only reads, sends no request and opens no port. The assistant's client starts it."
        },
        footerHeading = "%nIn the client's settings, with whole paths:%n",
        footer =
                "  {\"mcpServers\": {\"manual\": {\"command\": \"/path/to/bloomcrawl\", \"args\": [\"mcp\", \"/path/to/data\"]}}}")
final class McpCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DIR",
            description = "The directory of a crawl that was made with --markdown.")
    List<Path> roots = new ArrayList<>();

    McpCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<CrawlDirectory> crawls =
                roots.stream().distinct().map(CrawlDirectory::new).toList();
        CrawlTools tools =
                new CrawlTools(crawls, records -> new Summary(records.status(), records.directory).details());

        terminal.line("Serving " + Figures.count(crawls.size(), "crawl") + " by MCP on standard input and output");
        try (tools) {
            ToolServer.serve(tools, System.in, System.out);
        }
        return 0;
    }
}
