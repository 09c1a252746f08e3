package dev.bloomcrawl.feature.learn;

import dev.bloomcrawl.base.text.Hashes;
import dev.bloomcrawl.base.url.Address;
import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.core.store.CommitLog;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Learns which parameters change nothing, from pairs of fetched URLs that differ in only that one.
 *
 * <p>There are three kinds of rule: for one value on a path, for any value on a path, and for a visitor's id on a whole
 * origin. A rule needs several pairs of exact copies, and one pair that differs refutes it for good. The first URL of
 * each group that differ only in idle parameters is always fetched, so a rule never hides the only address of a page.
 */
final class IdleParameters {
    private static final long REFUTED = -1;
    private static final int MOST_PARAMETERS = 16;

    private record Rule(String key, int pairsNeeded, Supplier<String> words) {}

    private final LearnedRules learned;
    private final long pass;

    /** By rule: how many pairs agree and a hash of each, or {@link #REFUTED}. */
    private final Entries evidence;

    /** By address: the digest and the address of the first page that stood for it in this pass. */
    private final Entries pages;

    IdleParameters(CommitLog log, LearnedRules learned, long pass, boolean byMainContent) {
        this.learned = learned;
        this.pass = pass;
        evidence = new Entries(log, byMainContent ? "e" : "E");
        // Digests under "a" were taken by other rules, and would refute what is true.
        pages = new Entries(log, byMainContent ? "b" : "c");
    }

    /** Returns the rule by which a URL would only give a page that was fetched already, or null. */
    @Nullable
    Finding ruleAgainst(Address url) {
        List<Rule> rules = url.parameters().stream()
                .limit(MOST_PARAMETERS)
                .flatMap(parameter -> inForce(url, parameter))
                .toList();
        List<String> first = rules.isEmpty() ? List.of() : pages.get(pass + " " + essenceOf(url), 2);
        return first.isEmpty() || first.get(1).equals(url.toString())
                ? null
                : new Finding(rules.get(0).key(), rules.get(0).words().get(), true);
    }

    /**
     * Compares a fetched page with those whose URLs differ from its own in one parameter, or only in idle ones.
     *
     * @param passedOn the parameters that its links repeat, which the digest leaves out
     */
    void learn(Address url, long digest, Set<String> passedOn) {
        if (url.parameters().size() > MOST_PARAMETERS) {
            return;
        }
        Address essence = essenceOf(url);
        List<String> group = firstOf(essence.toString(), url, digest);
        if (!group.isEmpty() && Long.parseLong(group.get(0)) != digest) {
            Address other = Address.of(WebUrl.restore(group.get(1)));
            Stream.concat(
                            url.without(other.parameters()::contains).parameters().stream(),
                            other.without(url.parameters()::contains).parameters().stream())
                    .forEach(parameter -> rulesFor(url, parameter).forEach(this::refute));
        }
        essence.parameters()
                .forEach(parameter ->
                        test(url, essence.without(parameter::equals), parameter, digest, passedOn.contains(parameter)));
    }

    private void test(Address url, Address rest, String parameter, long digest, boolean isPassedOn) {
        List<Rule> rules = rulesFor(url, parameter);
        List<Rule> forAnyValue = rules.subList(1, rules.size());
        List<String> without = pages.get(pass + " " + rest, 2);
        boolean isNewValue = evidence.number(rules.get(0).key()) == 0;
        if (!without.isEmpty()) {
            weigh(
                    isNewValue || Long.parseLong(without.get(0)) != digest ? rules : rules.subList(0, 1),
                    pairOf(url, without),
                    Long.parseLong(without.get(0)) == digest);
        } else if (forAnyValue.stream().anyMatch(rule -> evidence.number(rule.key()) != REFUTED)) {
            List<String> withOtherValue = firstOf(rest + " " + Address.nameOf(parameter), url, digest);
            boolean same = !withOtherValue.isEmpty() && Long.parseLong(withOtherValue.get(0)) == digest;
            // Pages that pass on different values lead to different URLs, so they are no evidence for a rule.
            if (!withOtherValue.isEmpty() && !(same && isPassedOn)) {
                weigh(forAnyValue, pairOf(url, withOtherValue), same);
            }
        }
    }

    /** Returns a name for a URL and the page of an entry, which is the same whichever came first. */
    private static String pairOf(Address url, List<String> other) {
        return Integer.toUnsignedString((int) (Hashes.of(url.toString()) + Hashes.of(other.get(1))), 36);
    }

    /** Returns the entry of another URL under a key. If there is none yet, this URL becomes it. */
    private List<String> firstOf(String key, Address url, long digest) {
        List<String> first = pages.get(pass + " " + key, 2);
        if (first.isEmpty()) {
            pages.put(pass + " " + key, digest, url);
        }
        return first.isEmpty() || first.get(1).equals(url.toString()) ? List.of() : first;
    }

    /** A pair counts once, though a crash or a new pass has its pages fetched again. */
    private void weigh(List<Rule> rules, String pair, boolean sameContent) {
        for (Rule rule : rules) {
            long pairs = evidence.number(rule.key());
            if (!sameContent) {
                refute(rule);
            } else if (pairs != REFUTED && pairs < rule.pairsNeeded()) {
                List<String> counted =
                        evidence.get(rule.key(), 0).stream().skip(1).toList();
                if (counted.contains(pair)) {
                    continue;
                }
                // In this order, so that no crash leaves a rule in force that is not shown.
                if (pairs + 1 == rule.pairsNeeded()) {
                    learned.add(rule.key(), rule.words().get());
                }
                evidence.put(rule.key(), pairs + 1, pair, String.join(" ", counted));
            }
        }
    }

    private void refute(Rule rule) {
        if (evidence.number(rule.key()) != REFUTED) {
            evidence.put(rule.key(), REFUTED);
        }
        // Also if it was refuted before, as a crash may have come between the two.
        learned.drop(rule.key());
    }

    private Address essenceOf(Address url) {
        return url.without(parameter -> inForce(url, parameter).findAny().isPresent());
    }

    private Stream<Rule> inForce(Address url, String parameter) {
        return rulesFor(url, parameter).stream().filter(rule -> evidence.number(rule.key()) >= rule.pairsNeeded());
    }

    /** The rule for the one value comes first. */
    private static List<Rule> rulesFor(Address url, String parameter) {
        String name = Address.nameOf(parameter);
        Rule forValue = new Rule(
                url.path() + "?" + parameter,
                5,
                () -> parameter + " changes nothing here; " + exclusion(url, LearnedRules.quoted(parameter) + "(&|$)"));
        Rule forPath = new Rule(
                url.path() + "?" + name + "=*",
                20,
                () -> name + " changes nothing here; " + exclusion(url, LearnedRules.quoted(name) + "="));
        Rule forOrigin = new Rule(
                url.origin() + "/*?" + name + "=*",
                8,
                () -> name + " is a visitor's id; for a new crawl, add " + name + " to scope.ignore_params");
        return Address.isToken(parameter) ? List.of(forValue, forPath, forOrigin) : List.of(forValue, forPath);
    }

    private static String exclusion(Address url, String parameter) {
        return "in scope.exclude that is " + LearnedRules.quoted(url.path()) + "\\?(.*&)?" + parameter;
    }
}
