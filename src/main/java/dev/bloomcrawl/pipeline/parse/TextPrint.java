package dev.bloomcrawl.pipeline.parse;

/**
 * The hashes of a page's text outside its menus and footers.
 *
 * @param exact of all its text, pictures and JSON data, in order
 * @param prose of the text outside headings and links. In a calendar's month, without the digits
 * @param labels of the text of headings and links, without their digits
 * @param media of the addresses of what it shows that is not text
 * @param passages one for each long block of text outside links
 * @param phrases one for each picture, and for each pair of words in the other blocks
 * @param isCut it has too many of those two to list them all
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record TextPrint(
        boolean isEmpty, long exact, long prose, long labels, long media, long[] passages, long[] phrases, boolean isCut) {}
