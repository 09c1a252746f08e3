package dev.bloomcrawl.job;

import dev.bloomcrawl.base.config.Settings;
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
 */
record CheckTarget(String name) {
    /** A word that can only be a URL or a host name. */
    private static final Pattern SITE =
            Pattern.compile("(?i)https?://.*|(?:localhost|[^./\\\\~][^/\\\\]*[.:][^/\\\\]+)(?:/.*)?");

    /** Returns false for a site, and refuses what is neither. */
    boolean isFolder() {
        File file = new File(name);
        if (!file.isDirectory() && (file.exists() || !SITE.matcher(name).matches())) {
            throw new ConfigException(name
                    + (file.exists() ? " is a file; give a list of URLs with -s" : " does not exist")
                    + "; check takes a folder or a URL");
        }
        return file.isDirectory();
    }

    /** Returns null if the target is a site. */
    @Nullable
    FolderSite openFolder(Settings.Check settings) throws IOException {
        if (isFolder()) {
            WebUrl base = settings.baseUrl() == null ? FolderSite.NOWHERE : WebUrl.restore(settings.baseUrl());
            return new FolderSite(
                    Path.of(name),
                    WebUrl.restore(base.origin() + base.path().replaceFirst("/*$", "/")),
                    settings.cleanUrls());
        }
        if (settings.baseUrl() != null || settings.cleanUrls()) {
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
