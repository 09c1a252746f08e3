package dev.bloomcrawl.output.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.netpreserve.jwarc.cdx.CdxRequestEncoder.percentPlusEncode;

import java.io.IOException;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.netpreserve.jwarc.HttpRequest;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes a request's body as the query by which replay tools find its response (IIPC, "CDX for non-GET requests").
 * jwarc's encoder stops after 4,096 characters, where a long GraphQL query has not yet come to its variables.
 */
final class RequestQuery {
    private static final int LONGEST_BODY = 256 << 10;
    private static final Pattern UNFIT_FOR_A_URL = Pattern.compile("[^!\"$-~]+");
    private static final JsonFactory JSON = new JsonFactory();

    private RequestQuery() {}

    static String of(HttpRequest request) throws IOException {
        byte[] body = request.body().stream().readNBytes(LONGEST_BODY);
        String type = request.headers().first("Content-Type").orElse("");
        try {
            if (type.startsWith("application/x-www-form-urlencoded")) {
                return UNFIT_FOR_A_URL
                        .matcher(URLDecoder.decode(new String(body, UTF_8), UTF_8))
                        .replaceAll(part -> percentPlusEncode(part.group()).replace("+", "%20"));
            }
            if (type.startsWith("application/json") || type.startsWith("text/plain")) {
                return ofJson(body);
            }
        } catch (JacksonException | IllegalArgumentException notWhatItsTypeSays) {
            // It is matched by its bytes.
        }
        return "__wb_post_data=" + Base64.getEncoder().encodeToString(body);
    }

    /** Each value is named after the nearest member around it. The second of a name is {@code name.2_}. */
    private static String ofJson(byte[] body) {
        StringJoiner query = new StringJoiner("&");
        Map<String, Integer> uses = new HashMap<>();
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), body)) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                TokenStreamContext member = parser.streamReadContext();
                while (member != null && !member.inObject()) {
                    member = member.getParent();
                }
                if (token.isScalarValue() && member != null) {
                    String name = member.currentName();
                    int use = uses.merge(name, 1, Integer::sum);
                    String value = switch (token) {
                        case VALUE_TRUE -> "True";
                        case VALUE_FALSE -> "False";
                        case VALUE_NULL -> "None";
                        default -> parser.getString();
                    };
                    query.add(percentPlusEncode(use == 1 ? name : name + "." + use + "_") + "="
                            + percentPlusEncode(value));
                }
            }
        }
        return query.toString();
    }
}
