package dev.bloomcrawl.pipeline.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jsoup.nodes.Element;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Finds what the scripts in one page import, and what its import maps name. It is given the page's elements in order. */
final class InlineScripts {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int MOST_FOLDERS = 256;

    private final Consumer<String> sink;

    /** The import maps' names that stand for a folder. Those that stand for a file are passed on as they are met. */
    private final NavigableMap<String, String> folders = new TreeMap<>();

    InlineScripts(Consumer<String> sink) {
        this.sink = sink;
    }

    void visit(Element element) {
        if (!element.nameIs("script") || element.hasAttr("src")) {
            return;
        }
        // A script holds data in HTML, and text in XHTML.
        String source = element.data().isEmpty() ? element.wholeText() : element.data();
        String type = element.attr("type").strip();
        if (type.equalsIgnoreCase("importmap")) {
            readMap(source);
        } else if (type.equalsIgnoreCase("module")
                || ((type.isEmpty() || ContentKind.isScript(type)) && source.contains("import"))) {
            ModuleImports.scan(ByteBuffer.wrap(source.getBytes(UTF_8)), this::resolve);
        }
    }

    private void resolve(String specifier) {
        // Of the names that it starts with, the longest sorts last.
        for (Map.Entry<String, String> folder :
                folders.headMap(specifier, true).descendingMap().entrySet()) {
            if (specifier.startsWith(folder.getKey())) {
                sink.accept(
                        folder.getValue() + specifier.substring(folder.getKey().length()));
                return;
            }
        }
        if (ModuleImports.isUrl(specifier)) {
            sink.accept(specifier);
        }
    }

    /** Every address in a map is a string in {@code imports} or {@code scopes}. What {@code integrity} holds is no URL. */
    private void readMap(String source) {
        try (JsonParser json = JSON.createParser(ObjectReadContext.empty(), source)) {
            for (JsonToken token; (token = json.nextToken()) != null; ) {
                String address = token == JsonToken.VALUE_STRING ? json.getString() : "";
                String name = json.currentName();
                if (name == null || !ModuleImports.isUrl(address)) {
                    continue;
                }
                if (!name.endsWith("/")) {
                    sink.accept(address);
                } else if (folders.size() < MOST_FOLDERS) {
                    folders.putIfAbsent(name, address);
                }
            }
        } catch (JacksonException malformed) {
            // The rest names nothing that a browser would load.
        }
    }
}
