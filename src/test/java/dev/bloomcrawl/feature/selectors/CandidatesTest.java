package dev.bloomcrawl.feature.selectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class CandidatesTest {
    @Test
    void aDashBetweenSpacesDoesNotEndAValueAtItsHyphen() {
        Document page = Jsoup.parse("<title>Holidays - Wiki</title>");

        String regex = Candidates.of(new Occurrence(page.selectFirst("title"), null, "", " - Wiki"), page)
                .get(0)
                .regex();

        assertThat(Pattern.compile(regex).matcher("On-call - Wiki").results().map(found -> found.group(1)))
                .containsExactly("On-call");
    }
}
