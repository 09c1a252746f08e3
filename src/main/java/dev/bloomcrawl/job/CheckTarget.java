package dev.bloomcrawl.job;

import dev.bloomcrawl.base.config.Configuration;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FolderSite;
import dev.bloomcrawl.model.ConfigException;
import dev.bloomcrawl.model.CrawlException;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a check checks.
 *
 * @param name a URL or a host name, or a folder of HTML files
 * @param baseUrl for a folder: where it will be published
 * @param cleanUrls for a folder: its host gives about.html for /about
 */
public record CheckTarget(String name, @Nullable String baseUrl, boolean cleanUrls) {
    /** A word that can only be a URL or a host name. */
    private static final Pattern SITE =
            Pattern.compile("(?i)https?://.*|(?:localhost|[^./\\\\~][^/\\\\]*[.:][^/\\\\]+)(?:/.*)?");

    /** Returns null if the target is a site. */
    @Nullable
    FolderSite openFolder() throws IOException {
        File file = new File(name);
        if (file.isDirectory()) {
            WebUrl base = baseUrl == null ? FolderSite.NOWHERE : Configuration.seed(baseUrl, "--base-url");
            return new FolderSite(
                    file.toPath(), WebUrl.restore(base.origin() + base.path().replaceFirst("/*$", "/")), cleanUrls);
        }
        if (file.exists() || !SITE.matcher(name).matches()) {
            throw new ConfigException(
                    name + (file.exists() ? " is a file" : " does not exist") + "; check takes a folder or a URL");
        }
        if (baseUrl != null || cleanUrls) {
            throw new ConfigException(
                    "--base-url and --clean-urls are for a folder, and there is no folder called " + name);
        }
        return null;
    }

    /** Writes a list of seeds with each of a folder's pages, and returns it. The check's own output is left out. */
    Path listPages(FolderSite folder, Path output, Path scratch) throws IOException {
        Path list = scratch.resolve("pages.txt");
        try (Writer out = Files.newBufferedWriter(list)) {
            folder.forEachPage(output.toFile().getCanonicalFile().toPath(), url -> out.write(url + "\n"));
        }
        if (Files.size(list) == 0) {
            throw new CrawlException(
                    name + " holds no HTML file, so nothing was checked; has the site been built?", null);
        }
        return list;
    }
}
