package dev.bloomcrawl.model;

import java.util.List;

/** What a check found. Programs do not implement this interface, as it may gain methods. */
public interface CheckResult {
    /** One fault in one place. A text that it lacks is empty. */
    interface Finding {
        /** Returns the rule's name, such as {@code broken_link}. */
        String rule();

        /** Returns whether it is an error, and not just a warning. */
        boolean isError();

        /** Returns the URL of the page that has it, or in a folder the file's path. */
        String page();

        /** Returns its line in that file, or zero if that is unknown. */
        int line();

        /** Returns the link that it is about. */
        String link();

        /** Returns what is wrong, in a few words. */
        String detail();
    }

    /** Returns the findings, with the errors first. */
    List<Finding> findings();

    /** Returns whether no finding is an error. A site that could not be checked in full has one. */
    boolean passed();
}
