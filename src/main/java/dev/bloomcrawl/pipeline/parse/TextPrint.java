package dev.bloomcrawl.pipeline.parse;

/**
 * The hashes of a page's text outside its menus and footers.
 *
 * @param exact of all its text, pictures and JSON data, in order
 * @param prose of the text outside headings and links. In a calendar's month, without the digits
 * @param numbers the first numbers of that text, which {@code prose} leaves out
 * @param labels of the text of headings and links, without their digits
 * @param media of the addresses of what it shows that is not text
 * @param passages one for each long block of text outside links
 * @param headings one for each pair of words in its title and its short headings
 * @param phrases the same for the other short blocks, and one for each picture
 * @param isCut it has too many of those three to list them all
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record TextPrint(
        boolean isEmpty,
        long exact,
        long prose,
        long[] numbers,
        long labels,
        long media,
        long[] passages,
        long[] headings,
        long[] phrases,
        boolean isCut) {}
