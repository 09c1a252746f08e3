package dev.bloomcrawl.job.mcp;

import dev.bloomcrawl.base.text.PlainText;
import dev.bloomcrawl.model.ConfigException;
import java.util.Iterator;
import java.util.stream.Stream;

/** Cuts a long answer into pages that fit an assistant's budget. */
final class Paging {
    /** The most characters of an answer's lines in one page: some 4,000 tokens of English. */
    static final int BUDGET = 16_000;

    private Paging() {}

    /** Returns one page of some lines, and says if there are more. It reads no line past that page's end. */
    static String page(Stream<String> lines, int wanted) {
        Iterator<String> pages = pages(lines);
        String text = "";
        for (int page = 1; page <= wanted; page++) {
            if (page > 1 && !pages.hasNext()) {
                throw new ConfigException("there is no page " + wanted + "; the answer ends with page " + (page - 1));
            }
            text = pages.hasNext() ? pages.next() : "";
        }
        return pages.hasNext() ? text + more(wanted) : text;
    }

    static String more(int page) {
        return "\n[This is page " + page + " of a longer answer. For the next, call again with page=" + (page + 1)
                + ".]";
    }

    /** Returns the number of the page in which a line falls, given the lines up to and with it. */
    static int pageOfLast(Stream<String> lines) {
        int count = 0;
        for (Iterator<String> pages = pages(lines); pages.hasNext(); pages.next()) {
            count++;
        }
        return Math.max(1, count);
    }

    /** Returns the start of a text that is not worth a second page. */
    static String cut(String text) {
        return text.length() <= BUDGET ? text : PlainText.wellFormed(text.substring(0, BUDGET));
    }

    private static Iterator<String> pages(Stream<String> lines) {
        Iterator<String> source = lines.iterator();
        return new Iterator<>() {
            /** What is left of a line that did not fit. */
            private String rest = "";

            @Override
            public boolean hasNext() {
                return !rest.isEmpty() || source.hasNext();
            }

            @Override
            public String next() {
                StringBuilder page = new StringBuilder();
                while (hasNext()) {
                    rest = rest.isEmpty() ? source.next() + "\n" : rest;
                    if (page.length() + rest.length() > BUDGET) {
                        break;
                    }
                    page.append(rest);
                    rest = "";
                }
                if (rest.length() > BUDGET) {
                    int room = BUDGET - page.length();
                    int end = room > 0 && Character.isLowSurrogate(rest.charAt(room)) ? room - 1 : room;
                    page.append(rest, 0, end);
                    rest = rest.substring(end);
                }
                return page.toString();
            }
        };
    }
}
