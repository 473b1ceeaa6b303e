package dev.grantline.kube.manifest;

import dev.grantline.kube.internal.JsonProjection;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads consecutive JSON values. Jackson's own tree reader would lose the line numbers. */
final class JsonDocumentParser {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(JsonProjection.NO_READ_LIMITS)
          .build();

  private final DocumentCollector documents;
  private final JsonParser parser;

  private JsonDocumentParser(DocumentCollector documents, JsonParser parser) {
    this.documents = documents;
    this.parser = parser;
  }

  static void read(Reader text, DocumentCollector documents) throws IOException {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text)) {
      new JsonDocumentParser(documents, parser).readAll();
    }
  }

  private void readAll() throws IOException {
    try {
      while (parser.nextToken() != null) {
        documents.add(parser.isExpectedStartArrayToken() ? items(1, null) : value(1, false));
      }
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      String advice =
          e instanceof UnexpectedEndOfInputException
              ? "it ends too early; check that the file is complete"
              : "check the commas, quotes and brackets here, and remove any comment";
      throw new SyntaxProblem(
          documents.file(), parser.currentLocation().getLineNr(), "is not valid JSON: " + advice);
    }
  }

  /**
   * Reads the value at the current token.
   *
   * @param inContent see {@link DocumentCollector#opensContent}
   */
  private JsonNode value(int depth, boolean inContent) {
    if (inContent && depth > DocumentCollector.MAX_DEPTH && parser.currentToken().isStructStart()) {
      parser.skipChildren();
      return NODES.nullNode();
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(depth, inContent);
      case START_ARRAY -> array(depth, inContent);
      case VALUE_STRING -> NODES.stringNode(parser.getString());
      default ->
          YamlScalarTypes.plain(parser.getString()); // JSON's literals are a subset of YAML's.
    };
  }

  private ObjectNode object(int depth, boolean inContent) {
    int line = line();
    documents.checkDepth(depth, line);
    ObjectNode object = NODES.objectNode();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      documents.checkUnique(object, key, line());
      parser.nextToken();
      object.set(
          key,
          depth == 1 && key.equals("items") && parser.isExpectedStartArrayToken()
              ? items(depth + 1, object)
              : value(depth + 1, inContent || DocumentCollector.opensContent(key, depth)));
    }
    documents.locate(object, line);
    return object;
  }

  private ArrayNode array(int depth, boolean inContent) {
    documents.checkDepth(depth, line());
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(depth + 1, inContent));
    }
    return array;
  }

  /** A document's items, less those that were taken as they came. */
  private ArrayNode items(int depth, @Nullable ObjectNode list) {
    ArrayNode left = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      int line = line();
      JsonNode item = value(depth + 1, false);
      if (!documents.offer(list, item, line)) {
        left.add(item);
      }
    }
    return left;
  }

  private int line() {
    return parser.currentTokenLocation().getLineNr();
  }
}
