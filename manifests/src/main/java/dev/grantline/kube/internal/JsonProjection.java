package dev.grantline.kube.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.POJONode;
import tools.jackson.databind.util.RawValue;

/**
 * Which parts of a JSON value to build. The parser skips all others, whatever their depth or size.
 * A map or list where the projection has none reads as an empty one, so its type still shows, and
 * the result is never deeper than the projection.
 */
public abstract class JsonProjection {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Converting a number costs the square of its length, and no kept field needs a longer one. */
  private static final int LONGEST_NUMBER = 100;

  /** Lifts Jackson's limits, which an object that a cluster stores may exceed. */
  public static final StreamReadConstraints NO_READ_LIMITS =
      StreamReadConstraints.builder()
          .maxNestingDepth(Integer.MAX_VALUE)
          .maxNameLength(Integer.MAX_VALUE)
          .maxNumberLength(Integer.MAX_VALUE)
          .maxStringLength(Integer.MAX_VALUE)
          .build();

  private static final JsonMapper UNLIMITED =
      JsonMapper.builder(
              JsonFactory.builder()
                  // A table of names is shared by all parsers, and tenants choose the names.
                  .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
                  .streamReadConstraints(NO_READ_LIMITS)
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
                  .build())
          .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  /** Text, a number, a boolean or null. */
  public static final JsonProjection SCALAR =
      new JsonProjection() {
        @Override
        public JsonNode read(JsonParser json) {
          return scalar(json);
        }
      };

  /** Everything. Not for what a tenant writes. */
  public static final JsonProjection WHOLE =
      new JsonProjection() {
        @Override
        public JsonNode read(JsonParser json) {
          return UNLIMITED.readTree(json);
        }
      };

  /** Everything, as one flat piece of JSON that can be sent back or given to {@link #reread}. */
  public static final JsonProjection VERBATIM =
      new JsonProjection() {
        @Override
        public JsonNode read(JsonParser json) {
          return NODES.rawValueNode(new RawValue(copy(json)));
        }
      };

  private JsonProjection() {}

  /** A map, of which these fields are kept as scalars. */
  public static Fields fields(String... scalars) {
    Fields fields = new Fields(Map.of(), null);
    for (String name : scalars) {
      fields = fields.with(name, SCALAR);
    }
    return fields;
  }

  public static JsonProjection listOf(JsonProjection item) {
    return new JsonProjection() {
      @Override
      public JsonNode read(JsonParser json) {
        if (json.currentToken() != JsonToken.START_ARRAY) {
          return scalar(json);
        }
        ArrayNode list = NODES.arrayNode();
        while (json.nextToken() != JsonToken.END_ARRAY) {
          list.add(item.read(json));
        }
        return list;
      }
    };
  }

  /**
   * A parser with no limits. It replaces bytes that are not UTF-8, which a server passes on in the
   * fields that it stores raw.
   */
  public static JsonParser parser(InputStream bytes) {
    return UNLIMITED.createParser(new InputStreamReader(bytes, UTF_8));
  }

  /** Reads the value at the parser's current token, and leaves the parser at its last token. */
  public abstract JsonNode read(JsonParser json);

  public final JsonNode read(String text) {
    try (JsonParser json = UNLIMITED.createParser(text)) {
      return json.nextToken() == null ? NODES.missingNode() : read(json);
    }
  }

  /** Reads parts of a value that {@link #VERBATIM} gave. */
  public final JsonNode reread(JsonNode verbatim) {
    return read(((RawValue) ((POJONode) verbatim).getPojo()).rawValue().toString());
  }

  private static JsonNode scalar(JsonParser json) {
    return switch (json.currentToken()) {
      case VALUE_STRING -> NODES.stringNode(json.getString());
      case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(json.getBooleanValue());
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(json);
      case START_OBJECT, START_ARRAY -> {
        JsonNode empty = json.isExpectedStartArrayToken() ? NODES.arrayNode() : NODES.objectNode();
        json.skipChildren();
        yield empty;
      }
      default -> NODES.nullNode();
    };
  }

  private static JsonNode number(JsonParser json) {
    if (json.getStringLength() > LONGEST_NUMBER) {
      return NODES.numberNode(Double.MAX_VALUE);
    }
    return switch (json.getNumberType()) {
      case INT -> NODES.numberNode(json.getIntValue());
      case LONG -> NODES.numberNode(json.getLongValue());
      default -> NODES.numberNode(Double.parseDouble(json.getString()));
    };
  }

  private static String copy(JsonParser json) {
    StringWriter text = new StringWriter();
    try (JsonGenerator copy = UNLIMITED.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = json.currentToken();
        if (token.isNumeric()) {
          copy.writeNumber(json.getString());
        } else {
          copy.copyCurrentEvent(json);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      } while (depth > 0 && json.nextToken() != null);
    }
    return text.toString();
  }

  /** The projection of a map, which keeps some of its fields. */
  public static final class Fields extends JsonProjection {
    private final Map<String, JsonProjection> named;
    private final @Nullable JsonProjection others;

    private Fields(Map<String, JsonProjection> named, @Nullable JsonProjection others) {
      this.named = named;
      this.others = others;
    }

    public Fields with(String name, JsonProjection projection) {
      Map<String, JsonProjection> more = new HashMap<>(named);
      more.put(name, projection);
      return new Fields(more, others);
    }

    /** Keeps every other field too, as a scalar. */
    public Fields andOthers() {
      return new Fields(named, SCALAR);
    }

    @Override
    public JsonNode read(JsonParser json) {
      if (json.currentToken() != JsonToken.START_OBJECT) {
        return scalar(json);
      }
      ObjectNode map = NODES.objectNode();
      for (String name = json.nextName(); name != null; name = json.nextName()) {
        JsonProjection projection = named.getOrDefault(name, others);
        json.nextToken();
        if (projection == null) {
          json.skipChildren();
        } else {
          map.set(name, projection.read(json));
        }
      }
      return map;
    }
  }
}
