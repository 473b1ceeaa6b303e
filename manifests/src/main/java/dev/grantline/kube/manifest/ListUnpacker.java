package dev.grantline.kube.manifest;

import static dev.grantline.kube.Normaliser.text;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Picks the Kubernetes objects out of documents, replacing each list by its items. */
final class ListUnpacker {
  private static final String LIST = "List";

  /** As an object of an unknown kind, such a list would be ignored with all its items. */
  private static final Pattern MISSPELT_LIST = Pattern.compile("(?i)\\W*+lists?\\W*+");

  private final DocumentCollector documents;
  private final Consumer<Manifest> objects;

  /** Whether the present document has yielded an object of SolAr's. */
  private boolean yielded;

  ListUnpacker(DocumentCollector documents, Consumer<Manifest> objects) {
    this.documents = documents;
    this.objects = objects;
  }

  static List<Manifest> objectsIn(DocumentCollector documents) {
    List<Manifest> objects = new ArrayList<>();
    documents.roots().forEach(new ListUnpacker(documents, objects::add)::addDocument);
    return List.copyOf(objects);
  }

  void addDocument(JsonNode root) {
    boolean takenForAList = yielded && !root.isArray();
    // A bare array is what "jq .items" leaves of a list.
    for (JsonNode node : root.isArray() ? root : List.of(root)) {
      collect(node, documents.lineOf(node, 1));
    }
    if (takenForAList && !text(root, "kind").endsWith(LIST)) {
      throw documents.problem(
          documents.lineOf(root, 1),
          "this has items but is not of kind List, which kubectl writes last;"
              + " check that the file is complete");
    }
    yielded = false;
  }

  /**
   * Takes an item before the end of its document, unless it needs a kind that is still to come.
   * kubectl writes a list's kind after its items, so {@link #addDocument} checks that it was one.
   */
  boolean offer(@Nullable ObjectNode list, JsonNode item, int line) {
    if (list == null) {
      collect(item, line);
      return true;
    }
    String kind = text(list, "kind");
    if (kind.endsWith(LIST) && (kind.equals(LIST) || list.has("apiVersion"))) {
      collectItem(list, item, line);
      return true;
    }
    if (!list.has("kind") && !text(item, "kind").isEmpty() && !text(item, "apiVersion").isEmpty()) {
      collect(item, line);
      return true;
    }
    return false;
  }

  private void collect(JsonNode node, int line) {
    String kind = text(node, "kind");
    if (kind.equals(LIST) || (kind.endsWith(LIST) && node.has("items"))) {
      collectItems(node, line);
    } else if (node.has("items")
        && node.has("apiVersion")
        && MISSPELT_LIST.matcher(kind).matches()) {
      throw documents.problem(line, "this list's kind is misspelt; write List");
    } else if (!kind.isEmpty() && !text(node, "apiVersion").isEmpty()) {
      Manifest manifest = new Manifest(node, documents.file(), line);
      yielded |= documents.isStreamed() && Admission.isOfSolarsGroup(manifest);
      objects.accept(manifest);
    }
  }

  private void collectItems(JsonNode list, int line) {
    if (!text(list.path("metadata"), "continue").isEmpty()) {
      throw documents.problem(
          line,
          "this list is incomplete, one page of a longer listing (metadata.continue is set);"
              + " dump it again with kubectl get, which fetches every page");
    }
    JsonNode items = list.path("items");
    if (list.hasNonNull("items") && !items.isArray()) {
      throw documents.problem(line, "this list's items are not a sequence; start each with a dash");
    }
    for (JsonNode item : items) {
      collectItem(list, item, documents.lineOf(item, line));
    }
  }

  private void collectItem(JsonNode list, JsonNode item, int line) {
    String kind = text(list, "kind");
    String itemKind = kind.substring(0, kind.length() - LIST.length());
    if (item instanceof ObjectNode object) {
      collect(
          itemKind.isEmpty() ? object : typed(object, text(list, "apiVersion"), itemKind), line);
    }
  }

  // Works on a copy, since an anchored item may also stand in a list of another kind.
  private static ObjectNode typed(ObjectNode item, String apiVersion, String kind) {
    ObjectNode typed = item.objectNode().setAll(item);
    if (text(item, "apiVersion").isEmpty()) {
      typed.put("apiVersion", apiVersion);
    }
    if (text(item, "kind").isEmpty()) {
      typed.put("kind", kind);
    }
    return typed;
  }
}
