package dev.bloomcrawl.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomcrawl.base.url.WebUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherCaseNamesTest {
    @TempDir
    Path top;

    @Test
    void aBrokenLinkIsToldTheTrueSpellingFromOneListingOfItsFolder() throws IOException {
        Path images = Files.createDirectory(top.resolve("Images"));
        Files.createFile(images.resolve("Logo.PNG"));
        Files.createFile(images.resolve("map.png"));
        FolderSite site = new FolderSite(top, FolderSite.NOWHERE, false);

        assertThat(whyMissing(site, "images/LOGO.png")).contains("/Images/Logo.PNG differs in letter case");
        assertThat(whyMissing(site, "Images/Map.png")).contains("/Images/map.png differs in letter case");
        assertThat(whyMissing(site, "Images/map.png/x")).isEqualTo("no such file");
        Files.createFile(images.resolve("Late.png"));
        assertThat(whyMissing(site, "Images/late.png"))
                .as("it is not listed again")
                .isEqualTo("no such file");
    }

    @Test
    void namesBeyondItsMemoryAreNotKept() throws IOException {
        for (int n = 0; n < 100; n++) {
            Files.createFile(top.resolve("File" + n));
        }
        OtherCaseNames names = new OtherCaseNames(4000);
        assertThat(IntStream.range(0, 100).mapToObj(n -> names.spellingIn(top, "FILE" + n)))
                .filteredOn(name -> name.startsWith("File"))
                .hasSizeBetween(10, 25);
    }

    private static String whyMissing(FolderSite site, String path) {
        return site.whyMissing(WebUrl.restore(FolderSite.NOWHERE + path));
    }
}
