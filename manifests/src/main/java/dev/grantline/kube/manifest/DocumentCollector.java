package dev.grantline.kube.manifest;

import dev.grantline.schemas.Problem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Collects one file's documents and their lines from a parser, and applies the checks that YAML and
 * JSON share.
 */
final class DocumentCollector {
  /** Deep enough for a CRD's schema, shallow enough for any recursive walk of the result. */
  static final int MAX_DEPTH = 200;

  /** A tenant can nest these as deeply as it likes, in fields such as a Release's values. */
  private static final Set<String> CONTENT_KEYS = Set.of("metadata", "spec", "status");

  // The only keys that a message may name: any other could be part of a secret.
  private static final Set<String> OBJECT_KEYS =
      Set.of("apiVersion", "kind", "metadata", "spec", "items");

  private final String file;
  private final List<JsonNode> roots = new ArrayList<>();
  private final @Nullable ListUnpacker streamed;
  private IdentityHashMap<JsonNode, Integer> lines = new IdentityHashMap<>();

  private boolean allowsRepeatedKeys;

  /** Keeps every document. */
  DocumentCollector(String file) {
    this.file = file;
    this.streamed = null;
  }

  /** Hands over each object as soon as it is read, even from within a list, and keeps none. */
  DocumentCollector(String file, Consumer<Manifest> objects) {
    this.file = file;
    this.streamed = new ListUnpacker(this, objects);
  }

  static DocumentCollector lastKeyWins(String file) {
    DocumentCollector documents = new DocumentCollector(file);
    documents.allowsRepeatedKeys = true;
    return documents;
  }

  String file() {
    return file;
  }

  boolean isStreamed() {
    return streamed != null;
  }

  List<JsonNode> roots() {
    return roots;
  }

  void add(JsonNode root) {
    if (streamed == null) {
      roots.add(root);
    } else {
      streamed.addDocument(root);
      lines = new IdentityHashMap<>();
    }
  }

  /**
   * Offers an item of a document that is still being read. Returns whether it was taken.
   *
   * @param list what has been read of the mapping that holds the items; null for a bare sequence
   */
  boolean offer(@Nullable ObjectNode list, JsonNode item, int line) {
    if (streamed == null || !streamed.offer(list, item, lineOf(item, line))) {
      return false;
    }
    // The items that were not taken stay in the document, and only they need their lines later.
    forgetLines(item);
    return true;
  }

  private void forgetLines(JsonNode node) {
    if (node.isContainer()) {
      lines.remove(node);
      node.forEach(this::forgetLines);
    }
  }

  /**
   * Whether what is too deep under a key may be left out instead of rejected. Every field that
   * decides anything is within a few levels of such a key, so none is lost.
   */
  static boolean opensContent(String key, int depth) {
    return depth <= MAX_DEPTH / 2 && CONTENT_KEYS.contains(key);
  }

  /** Notes where a finished mapping began, if it could be a Kubernetes object. */
  void locate(ObjectNode mapping, int line) {
    if (mapping.has("kind") || mapping.has("metadata")) {
      lines.put(mapping, line);
    }
  }

  int lineOf(JsonNode node, int otherwise) {
    return lines.getOrDefault(node, otherwise);
  }

  void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new ManifestProblem.OverLimit(
          file,
          line,
          "is nested more than " + MAX_DEPTH + " levels deep; flatten it, or leave it out");
    }
  }

  void checkUnique(ObjectNode mapping, String key, int line) {
    if (mapping.has(key) && !allowsRepeatedKeys) {
      throw problem(
          line,
          "duplicate key"
              + (OBJECT_KEYS.contains(key) ? " " + key : "")
              + " would silently replace the first; remove one or, if two outputs were appended,"
              + " put a line with --- between them");
    }
  }

  Problem problem(int line, String causeAndRemedy) {
    return new ManifestProblem(file, line, causeAndRemedy);
  }
}
