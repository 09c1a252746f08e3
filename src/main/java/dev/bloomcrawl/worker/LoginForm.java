package dev.bloomcrawl.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.parse.HtmlPage;
import dev.bloomcrawl.url.WebUrl;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.MultipartBody;
import okhttp3.RequestBody;
import okio.Buffer;
import org.apache.commons.io.function.Uncheck;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.FormElement;
import org.jspecify.annotations.Nullable;

/** Fills in a page's form, and makes the request that a browser would send for it. */
final class LoginForm {
    private static final Set<String> BUTTONS = Set.of("submit", "image", "button", "reset");

    private record Field(String name, String value) {}

    private final FormElement form;
    private final HtmlPage page;
    private final Map<String, String> given;

    private LoginForm(FormElement form, HtmlPage page, Map<String, String> given) {
        this.form = form;
        this.page = page;
        this.given = given;
    }

    /** Returns the form that has all the given fields, or null. One that asks for a password once is preferred. */
    static @Nullable LoginForm find(HtmlPage page, Document document, Map<String, String> given) {
        return document.select("form").forms().stream()
                .filter(form -> namesIn(form).containsAll(given.keySet()))
                .min(Comparator.comparingInt(form ->
                        Math.abs(form.elements().select("input[type=password]").size() - 1)))
                .map(form -> new LoginForm(form, page, given))
                .orElse(null);
    }

    /** Returns the names of the fields that a person would fill in, form by form. */
    static String describeForms(Document document) {
        List<List<String>> forms = document.select("form").forms().stream()
                .map(form -> form.elements()
                        .select("input[name]")
                        .not("[type=hidden], [type=submit]")
                        .eachAttr("name"))
                .toList();
        return forms.isEmpty()
                ? "it has no form; if a script builds one, add --render"
                : "its forms have the fields " + forms;
    }

    /** Returns null if the form's action is no http(s) URL. */
    @Nullable
    FetchRequest submission(WebUrl pageUrl) {
        Element button = controls()
                .filter(LoginForm::submits)
                .min(Comparator.comparing(each -> !isNamedByUser(each)))
                .orElse(new Element("button"));
        String action = attribute(button, "action");
        WebUrl target = action.isEmpty() ? pageUrl : page.resolve(action);
        if (target == null) {
            return null;
        }
        Charset charset = page.formCharset(form.attr("accept-charset"));
        List<Field> fields = fields(button);
        Map<String, String> headers =
                new HashMap<>(Map.of("Referer", pageUrl.withoutRoute().toString()));
        String encoded = fields.stream()
                .map(field -> encode(field.name(), charset) + "=" + encode(field.value(), charset))
                .collect(Collectors.joining("&"));
        if (!attribute(button, "method").equalsIgnoreCase("post")) {
            return FetchRequest.get(WebUrl.restore(target.origin() + target.path() + "?" + encoded), headers);
        }
        headers.put("Origin", pageUrl.origin());
        if (!attribute(button, "enctype").equalsIgnoreCase("multipart/form-data")) {
            headers.put("Content-Type", "application/x-www-form-urlencoded");
            return new FetchRequest("POST", target, headers, encoded.getBytes(UTF_8), false);
        }
        MultipartBody.Builder parts = new MultipartBody.Builder().setType(MultipartBody.FORM);
        fields.forEach(field ->
                parts.addFormDataPart(field.name(), null, RequestBody.create(bytesOf(field.value(), charset))));
        MultipartBody body = parts.build();
        Buffer bytes = new Buffer();
        Uncheck.accept(body::writeTo, bytes);
        headers.put("Content-Type", String.valueOf(body.contentType()));
        return new FetchRequest("POST", target, headers, bytes.readByteArray(), false);
    }

    /** Of all the buttons, only the one that is pressed is sent. */
    private List<Field> fields(Element button) {
        List<Field> fields = new ArrayList<>();
        Set<String> filled = new HashSet<>();
        controls().filter(control -> !control.attr("name").isEmpty()).forEach(control -> {
            String name = control.attr("name");
            String type = typeOf(control);
            if (control.equals(button) && type.equals("image")) {
                fields.addAll(List.of(new Field(name + ".x", "0"), new Field(name + ".y", "0")));
            } else if (BUTTONS.contains(type)) {
                if (control.equals(button)) {
                    fields.add(new Field(name, control.attr("value")));
                }
            } else if (given.containsKey(name)) {
                if (filled.add(name)) {
                    fields.add(new Field(name, given.getOrDefault(name, "")));
                }
            } else {
                defaultsOf(control).forEach(value -> fields.add(new Field(name, value)));
            }
        });
        return fields;
    }

    private static Stream<String> defaultsOf(Element control) {
        return switch (typeOf(control)) {
            case "checkbox", "radio" ->
                control.hasAttr("checked")
                        ? Stream.of(control.hasAttr("value") ? control.attr("value") : "on")
                        : Stream.empty();
            case "select" -> {
                List<Element> chosen = control.select("option[selected]");
                Stream<Element> options = chosen.isEmpty() && !control.hasAttr("multiple")
                        ? control.selectStream("option:not([disabled])").limit(1)
                        : chosen.stream();
                yield options.map(option -> option.hasAttr("value") ? option.attr("value") : option.text());
            }
            case "textarea" -> Stream.of(control.wholeText().replaceAll("\r?\n", "\r\n"));
            case "fieldset", "object", "output" -> Stream.empty();
            default -> Stream.of(control.attr("value"));
        };
    }

    private Stream<Element> controls() {
        return controlsOf(form).filter(control -> control.closest("[disabled]") == null);
    }

    /** A control may stand outside its form, and name it. */
    private static Stream<Element> controlsOf(FormElement form) {
        Set<Element> inside = new HashSet<>(form.elements());
        return form.root()
                .selectStream("input, select, textarea, button")
                .filter(control -> control.hasAttr("form")
                        ? control.attr("form").equals(form.id())
                        : inside.contains(control) || form.equals(control.closest("form")));
    }

    private static Set<String> namesIn(FormElement form) {
        return controlsOf(form).map(control -> control.attr("name")).collect(Collectors.toSet());
    }

    private boolean isNamedByUser(Element button) {
        return button.attr("value").equals(given.get(button.attr("name")));
    }

    private static boolean submits(Element control) {
        return typeOf(control).equals("submit") || typeOf(control).equals("image");
    }

    private static String typeOf(Element control) {
        String type = control.attr("type").toLowerCase(Locale.ROOT);
        return control.nameIs("input")
                ? type
                : control.nameIs("button") ? (type.isEmpty() ? "submit" : type) : control.normalName();
    }

    /** The button's own setting beats the form's. */
    private String attribute(Element button, String name) {
        return (button.hasAttr("form" + name) ? button.attr("form" + name) : form.attr(name)).strip();
    }

    private static String encode(String text, Charset charset) {
        return URLEncoder.encode(new String(bytesOf(text, charset), ISO_8859_1), ISO_8859_1);
    }

    /** A character that the charset lacks is sent as a character reference. */
    private static byte[] bytesOf(String text, Charset charset) {
        CharsetEncoder encoder = charset.newEncoder();
        return text.codePoints()
                .mapToObj(c -> encoder.canEncode(Character.toString(c)) ? Character.toString(c) : "&#" + c + ";")
                .collect(Collectors.joining())
                .getBytes(charset);
    }
}
