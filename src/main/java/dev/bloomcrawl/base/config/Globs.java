package dev.bloomcrawl.base.config;

import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices a shell's wildcards where a regular expression belongs. Most are valid as one, and match something else. */
public final class Globs {
    private static final Logger LOG = LoggerFactory.getLogger(Globs.class);
    private static final Pattern ONLY_IN_A_REGEX = Pattern.compile("[\\\\()\\[\\]^$|+]");
    private static final Pattern WILDCARD = Pattern.compile("(?<!\\.)\\*");

    private Globs() {}

    public static void warnOf(Settings.Scope scope) {
        scope.include().forEach(regex -> warnOf(SettingKey.INCLUDE.path, regex.pattern()));
        scope.exclude().forEach(regex -> warnOf(SettingKey.EXCLUDE.path, regex.pattern()));
        scope.first().forEach(regex -> warnOf(SettingKey.FIRST.path, regex.pattern()));
    }

    public static void warnOf(String setting, String regex) {
        if (isGlob(regex)) {
            LOG.warn("{} is read as a regular expression, but {}", setting, remark(regex));
        }
    }

    static boolean isGlob(String text) {
        return WILDCARD.matcher(text).find() && !ONLY_IN_A_REGEX.matcher(text).find();
    }

    static String remark(String glob) {
        String regex = glob.replaceAll("^\\*+|\\*+$", "")
                .replaceAll("[.?]", "\\\\$0")
                .replace("**/", "*")
                .replaceAll("\\*+", ".*")
                .replaceAll("\\{([^{}]*)}", "($1)");
        return "'" + glob + "' looks like a glob; write '"
                + (glob.contains("{") ? regex.replace(',', '|') : regex.isEmpty() ? ".*" : regex) + "'";
    }
}
