package dev.bloomcrawl.feature.login;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomcrawl.base.url.WebUrl;
import dev.bloomcrawl.fetch.FetchRequest;
import dev.bloomcrawl.pipeline.parse.HtmlPage;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.MediaType;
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
    private static final Pattern SIGN_IN = Pattern.compile("(?i)\\b(?:log|sign)[-_ ]?[io]n\\b");
    private static final Pattern SIGN_UP = Pattern.compile("(?i)sign[-_ ]?up|regist|create|\\bjoin");

    /** A button with such a label does something else, though it may speak of signing in. */
    private static final Pattern OTHER_ACTION =
            Pattern.compile("(?i)forgot|reset|cancel|\\bshow|passkey|\\blink\\b|\\bwith (?!password|e-?mail)");

    private static final Pattern NEXT_STEP = Pattern.compile(
            "(?iu)\\b(?:next|continue|weiter|suivant|continuer|siguiente|continuar|avanti|volgende)\\b|далее|次へ|下一步");
    private static final Pattern TYPED = Pattern.compile("(?i)|text|email|tel|password");
    private static final Pattern SUBMITS = Pattern.compile("\\.(?:submit|requestSubmit)\\b");

    /** A page that posts itself says at most "Press Continue if nothing happens". */
    private static final int LONGEST_NOTICE = 300;

    private final FormElement form;
    private final HtmlPage page;
    private final Map<String, String> given;

    private LoginForm(FormElement form, HtmlPage page, Map<String, String> given) {
        this.form = form;
        this.page = page;
        this.given = given;
    }

    /**
     * Returns the form that has all the fields that are still to be sent and is the most like a login. Failing that, it returns
     * one that asks for the name before the password, or null.
     */
    static @Nullable LoginForm find(HtmlPage page, Document document, Map<String, String> given, Set<String> unsent) {
        List<LoginForm> forms = document.select("form").forms().stream()
                .map(form -> new LoginForm(form, page, given))
                .toList();
        return forms.stream()
                .filter(form -> form.names().containsAll(unsent))
                .max(Comparator.comparingInt(LoginForm::likeness))
                .or(() -> forms.stream()
                        .filter(form -> form.asksOnlyForTheName(unsent))
                        .max(Comparator.comparingInt(LoginForm::likeness)))
                .orElse(null);
    }

    /** Returns the form of a page that is only there to post it, as sign-ins by SAML or OpenID Connect end, or null. */
    static @Nullable LoginForm postingItself(HtmlPage page, Document document) {
        List<FormElement> forms = document.select("form").forms();
        boolean submitsAtOnce = Stream.concat(
                        Stream.of(document.body().attr("onload")),
                        document.selectStream("script").map(Element::data))
                .anyMatch(code -> SUBMITS.matcher(code).find() && !code.contains("click"));
        if (forms.size() != 1 || !submitsAtOnce || document.body().text().length() > LONGEST_NOTICE) {
            return null;
        }
        boolean needsNoInput = FormEntries.controlsOf(forms.get(0)).stream()
                .allMatch(control ->
                        FormEntries.submits(control) || control.attr("type").equalsIgnoreCase("hidden"));
        return needsNoInput ? new LoginForm(forms.get(0), page, Map.of()) : null;
    }

    /** Returns the names of its controls. */
    Set<String> names() {
        return FormEntries.controlsOf(form).stream()
                .map(control -> control.attr("name"))
                .collect(Collectors.toSet());
    }

    /** Returns whether it is a login's first step. A newsletter's form may have the same field, and must not get it. */
    boolean asksOnlyForTheName(Set<String> fields) {
        List<Element> blanks = FormEntries.controlsOf(form).stream()
                .filter(control -> control.nameIs("textarea")
                        || (control.nameIs("input")
                                && TYPED.matcher(control.attr("type")).matches()))
                .filter(control -> control.attr("value").isEmpty())
                .toList();
        return !blanks.isEmpty()
                && blanks.stream()
                        .allMatch(control -> fields.contains(control.attr("name")) && !FormEntries.isPassword(control))
                && !SIGN_UP.matcher(words()).find()
                && (saysThatItSignsIn() || NEXT_STEP.matcher(labelOf(button())).find());
    }

    boolean saysThatItSignsIn() {
        return SIGN_IN.matcher(words()).find() || form.selectFirst("input[autocomplete*=username]") != null;
    }

    private String words() {
        return String.join(" ", form.attr("action"), form.id(), labelOf(button()));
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

    /** Returns whether the markup shows that a script takes part in sending it. */
    boolean hasHandler() {
        return form.hasAttr("onsubmit") || button().hasAttr("onclick");
    }

    /**
     * Returns null unless the form is posted to an http(s) URL. Any other is meant to be sent by a script, and a GET would
     * put the password into a URL.
     */
    @Nullable
    FetchRequest submission(WebUrl pageUrl) {
        Element button = button();
        String action = attribute(button, "action");
        WebUrl target = action.isEmpty() ? pageUrl : page.resolve(action);
        if (target == null || !attribute(button, "method").equalsIgnoreCase("post")) {
            return null;
        }
        Charset charset = page.formCharset(form.attr("accept-charset"));
        List<FormEntries.Entry> entries = FormEntries.of(form, button, given, charset);
        RequestBody body = switch (attribute(button, "enctype").toLowerCase(Locale.ROOT)) {
            case "multipart/form-data" -> multipart(entries, charset);
            case "text/plain" -> {
                String text = entries.stream()
                        .map(entry -> entry.name() + "=" + entry.value() + "\r\n")
                        .collect(Collectors.joining());
                yield RequestBody.create(bytesOf(text, charset), MediaType.get("text/plain"));
            }
            default -> {
                String text = entries.stream()
                        .map(entry -> encode(entry.name(), charset) + "=" + encode(entry.value(), charset))
                        .collect(Collectors.joining("&"));
                yield RequestBody.create(text.getBytes(UTF_8), MediaType.get("application/x-www-form-urlencoded"));
            }
        };
        Buffer bytes = new Buffer();
        Uncheck.accept(body::writeTo, bytes);
        return new FetchRequest(
                "POST",
                target,
                Map.of("Content-Type", String.valueOf(body.contentType())),
                bytes.readByteArray(),
                false);
    }

    private static RequestBody multipart(List<FormEntries.Entry> entries, Charset charset) {
        MultipartBody.Builder parts = new MultipartBody.Builder().setType(MultipartBody.FORM);
        for (FormEntries.Entry entry : entries) {
            MediaType type = entry.isFile() ? MediaType.get("application/octet-stream") : null;
            parts.addFormDataPart(
                    entry.name(),
                    entry.isFile() ? "" : null,
                    RequestBody.create(bytesOf(entry.value(), charset), type));
        }
        return parts.build();
    }

    /**
     * Scores how much it is like a login, as a form to sign up may have the same fields. Each sign outweighs those after
     * it. {@code reader.js} scores the forms that scripts build in the same way.
     */
    private int likeness() {
        List<Element> passwords = FormEntries.controlsOf(form).stream()
                .filter(FormEntries::isPassword)
                .toList();
        String autocomplete = passwords.stream()
                .map(password -> password.attr("autocomplete").toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
        String words = words();
        return (passwords.size() == 1 ? 16 : 0)
                + (autocomplete.contains("current-password") ? 8 : 0)
                + (SIGN_UP.matcher(words).find() ? 0 : 4)
                + (autocomplete.contains("new-password") ? 0 : 2)
                + (SIGN_IN.matcher(words).find() ? 1 : 0);
    }

    /** Returns the button that the user's fields name, or else the first that is not labelled as doing something else. */
    private Element button() {
        return FormEntries.controlsOf(form).stream()
                .filter(control -> FormEntries.submits(control) && !FormEntries.isDisabled(control))
                .min(Comparator.comparing((Element button) -> !isNamedByUser(button))
                        .thenComparing(
                                button -> OTHER_ACTION.matcher(labelOf(button)).find()
                                        || SIGN_UP.matcher(labelOf(button)).find()))
                .orElse(new Element("button"));
    }

    private boolean isNamedByUser(Element button) {
        return button.attr("value").equals(given.get(button.attr("name")));
    }

    private static String labelOf(Element button) {
        return button.attr("aria-label") + " " + (button.nameIs("input") ? button.attr("value") : button.text());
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
