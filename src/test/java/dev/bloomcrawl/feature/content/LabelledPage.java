package dev.bloomcrawl.feature.content;

import dev.bloomcrawl.base.url.Hosts;
import dev.bloomcrawl.base.url.WebUrl;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A page with its known main content, and a label for each of its blocks.
 *
 * @param labels the share of each block that is in the known content
 * @param weights how much each block matters to its page's score
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record LabelledPage(
        String site,
        String kind,
        List<String> truth,
        Outline outline,
        BlockFeatures features,
        List<Set<String>> terms,
        float[] labels,
        float[] weights) {
    private static final Pattern WORD = Pattern.compile("\\w+", Pattern.UNICODE_CHARACTER_CLASS);

    /** Reads a JSON object with {@code url}, {@code kind}, {@code html} and {@code truth}. */
    static LabelledPage parse(String line) {
        JsonNode page = JsonMapper.shared().readTree(line);
        String content = page.get("truth").asString();
        List<String> truth = wordsOf(content);
        Set<String> runs = new HashSet<>(runsOf(truth));
        Set<List<String>> lines = content.lines().map(LabelledPage::wordsOf).collect(Collectors.toSet());
        String joined = " " + String.join(" ", truth) + " ";
        Outline outline = Outline.of(Jsoup.parse(page.get("html").asString()));
        BlockFeatures features = new BlockFeatures(outline);
        List<List<String>> blocks =
                features.texts.stream().map(LabelledPage::wordsOf).toList();
        float[] labels = new float[blocks.size()];
        float[] weights = new float[blocks.size()];
        Map<List<String>, Integer> searchedTo = new HashMap<>();
        for (int i = 0; i < labels.length; i++) {
            List<String> words = blocks.get(i);
            List<String> own = runsOf(words);
            // A short text may stand anywhere in the content by chance, so it must be a line or go on as the page does.
            labels[i] = own.size() > 1
                    ? (float) own.stream().filter(runs::contains).count() / own.size()
                    : lines.contains(words)
                                    || (i + 1 < labels.length && joined.contains(phraseOf(words, blocks.get(i + 1))))
                            ? 1
                            : 0;
            if (labels[i] > 0) {
                // A text that the page repeats is content only as often as the content has it.
                int at = joined.indexOf(phraseOf(words, List.of()), searchedTo.getOrDefault(words, 0));
                labels[i] = at < 0 && searchedTo.containsKey(words) ? 0 : labels[i];
                searchedTo.put(words, at < 0 ? joined.length() : at + 1);
            }
            weights[i] = Math.min(60, 300f * words.size() / (truth.size() + 50));
        }
        List<Set<String>> terms =
                IntStream.range(0, labels.length).mapToObj(features::termsOf).toList();
        WebUrl url = WebUrl.parse(page.path("url").asString(""));
        return new LabelledPage(
                url == null ? "" : Hosts.registrableDomain(url.host()),
                page.get("kind").asString(),
                truth,
                outline,
                features,
                terms,
                labels,
                weights);
    }

    record Score(double precision, double recall, double f1) {}

    /** Scores the words that a model keeps. */
    Score score(ContentModel model) {
        outline.boxes.forEach(box -> box.kept = false);
        MainContent.choose(outline, () -> model);
        List<String> kept = features.blocks.stream()
                .filter(box -> box.kept)
                .flatMap(box -> wordsOf(box.text()).stream())
                .toList();
        Map<String, Integer> left = new HashMap<>();
        truth.forEach(word -> left.merge(word, 1, Integer::sum));
        long shared = kept.stream()
                .filter(word -> left.merge(word, -1, Integer::sum) >= 0)
                .count();
        return new Score(
                (double) shared / Math.max(1, kept.size()),
                (double) shared / Math.max(1, truth.size()),
                2.0 * shared / Math.max(1, kept.size() + truth.size()));
    }

    private static String phraseOf(List<String> words, List<String> next) {
        return " " + String.join(" ", words) + " "
                + next.stream().limit(2).map(word -> word + " ").collect(Collectors.joining());
    }

    private static List<String> wordsOf(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<String> runsOf(List<String> words) {
        return IntStream.range(0, words.size() - 2)
                .mapToObj(i -> String.join(" ", words.subList(i, i + 3)))
                .toList();
    }
}
