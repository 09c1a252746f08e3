package dev.bloomcrawl.feature.login;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;

/** The names and values that a form sends, by "constructing the entry list" in the HTML standard. */
final class FormEntries {
    private static final Set<String> BUTTONS = Set.of("submit", "image", "button", "reset");

    /** The value of a file is its name, which is empty, as none is chosen. */
    record Entry(String name, String value, boolean isFile) {
        Entry {
            name = name.replaceAll("\r\n?|\n", "\r\n");
            value = value.replaceAll("\r\n?|\n", "\r\n");
        }

        Entry(String name, String value) {
            this(name, value, false);
        }
    }

    private FormEntries() {}

    /**
     * Returns the entries in document order.
     *
     * @param pressed the one button that is sent
     * @param given the user's values, each of which is sent once, in place of the controls of its name
     */
    static List<Entry> of(FormElement form, Element pressed, Map<String, String> given, Charset charset) {
        List<Element> controls = controlsOf(form);
        List<Entry> entries = new ArrayList<>();
        Set<String> filled = new HashSet<>();
        for (Element control : controls) {
            String name = control.attr("name");
            String type = typeOf(control);
            if (isDisabled(control) || (BUTTONS.contains(type) && !control.equals(pressed))) {
                continue;
            }
            if (type.equals("image")) {
                String prefix = name.isEmpty() ? "" : name + ".";
                entries.addAll(List.of(new Entry(prefix + "x", "0"), new Entry(prefix + "y", "0")));
            } else if (!name.isEmpty()) {
                Stream<String> values = given.containsKey(name) && !BUTTONS.contains(type)
                        ? Stream.ofNullable(filled.add(name) ? given.get(name) : null)
                        : defaultsOf(control, controls, charset);
                values.forEach(value -> entries.add(new Entry(name, value, type.equals("file"))));
                if (!control.attr("dirname").isEmpty()) {
                    entries.add(new Entry(control.attr("dirname"), directionOf(control)));
                }
            }
        }
        return entries;
    }

    /** A control may stand outside its form, and name it. Those in a template or a datalist belong to no form. */
    static List<Element> controlsOf(FormElement form) {
        Set<Element> inside = new HashSet<>(form.elements());
        return form.root()
                .selectStream("input, select, textarea, button")
                .filter(control -> control.hasAttr("form")
                        ? !form.id().isEmpty() && control.attr("form").equals(form.id())
                        : inside.contains(control) || form.equals(control.closest("form")))
                .filter(control -> control.closest("template, datalist") == null)
                .toList();
    }

    static boolean submits(Element control) {
        return typeOf(control).equals("submit") || typeOf(control).equals("image");
    }

    static boolean isPassword(Element control) {
        return typeOf(control).equals("password");
    }

    /** Of its ancestors only a fieldset disables a control, and not one in that fieldset's first legend. */
    static boolean isDisabled(Element control) {
        Element child = control;
        for (Element parent : control.parents()) {
            if (parent.nameIs("fieldset")
                    && parent.hasAttr("disabled")
                    && !child.equals(parent.selectFirst("> legend"))) {
                return true;
            }
            child = parent;
        }
        return control.hasAttr("disabled");
    }

    private static Stream<String> defaultsOf(Element control, List<Element> controls, Charset charset) {
        String value = control.attr("value");
        return switch (typeOf(control)) {
            case "checkbox", "radio" ->
                isChecked(control, controls) ? Stream.of(control.hasAttr("value") ? value : "on") : Stream.empty();
            case "select" ->
                selectedIn(control).stream()
                        .filter(FormEntries::isEnabledOption)
                        .map(option -> option.hasAttr("value") ? option.attr("value") : option.text());
            case "textarea" -> Stream.of(control.wholeText().replaceFirst("^\r?\n", ""));
            case "hidden" -> Stream.of(control.attr("name").equalsIgnoreCase("_charset_") ? charset.name() : value);
            case "submit" -> Stream.of(value);
            case "file" -> Stream.of("");
            case "email", "url" -> Stream.of(value.replaceAll("[\r\n]", "").strip());
            default -> Stream.of(value.replaceAll("[\r\n]", ""));
        };
    }

    /** Of the radio buttons of one name, only the last that is marked stays checked. */
    private static boolean isChecked(Element control, List<Element> controls) {
        return control.hasAttr("checked")
                && (typeOf(control).equals("checkbox")
                        || controls.subList(controls.indexOf(control) + 1, controls.size()).stream()
                                .noneMatch(later -> typeOf(later).equals("radio")
                                        && later.hasAttr("checked")
                                        && later.attr("name").equals(control.attr("name"))));
    }

    /** A drop-down list has one option selected: the last that is marked, or else the first that is enabled. */
    private static List<Element> selectedIn(Element select) {
        List<Element> marked = select.select("option[selected]");
        if (select.hasAttr("multiple")) {
            return marked;
        }
        if (!marked.isEmpty()) {
            return List.of(marked.get(marked.size() - 1));
        }
        boolean isListBox = select.attr("size").strip().matches("0*([2-9]|[1-9]\\d+)");
        return select.selectStream("option")
                .filter(FormEntries::isEnabledOption)
                .limit(isListBox ? 0 : 1)
                .toList();
    }

    private static boolean isEnabledOption(Element option) {
        return option.closest("option[disabled], optgroup[disabled]") == null;
    }

    private static String directionOf(Element control) {
        Element directed = control.closest("[dir=ltr], [dir=rtl]");
        return directed == null ? "ltr" : directed.attr("dir").toLowerCase(Locale.ROOT);
    }

    /** A button whose type is missing or invalid submits. */
    private static String typeOf(Element control) {
        String type = control.attr("type").toLowerCase(Locale.ROOT);
        if (control.nameIs("button")) {
            return type.equals("button") || type.equals("reset") ? type : "submit";
        }
        return control.nameIs("input") ? type : control.normalName();
    }
}
