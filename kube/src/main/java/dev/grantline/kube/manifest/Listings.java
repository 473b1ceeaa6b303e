package dev.grantline.kube.manifest;

import static dev.grantline.kube.Normaliser.text;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Picks the Kubernetes objects out of documents, replacing each list by its items. */
final class Listings {
  private static final String LIST = "List";

  /** As an object of an unknown kind, such a list would be ignored with all its items. */
  private static final Pattern MISSPELT_LIST = Pattern.compile("(?i)\\W*+lists?\\W*+");

  private final Documents documents;
  private final List<Manifest> objects = new ArrayList<>();

  private Listings(Documents documents) {
    this.documents = documents;
  }

  static List<Manifest> objectsIn(Documents documents) {
    var listings = new Listings(documents);
    for (JsonNode root : documents.roots()) {
      // A bare array is what "jq .items" leaves of a list.
      for (JsonNode node : root.isArray() ? root : List.of(root)) {
        listings.collect(node, documents.lineOf(node, 1));
      }
    }
    return List.copyOf(listings.objects);
  }

  private void collect(JsonNode node, int line) {
    String kind = text(node, "kind");
    if (kind.equals(LIST) || (kind.endsWith(LIST) && node.has("items"))) {
      collectItems(node, kind.substring(0, kind.length() - LIST.length()), line);
    } else if (node.has("items")
        && node.has("apiVersion")
        && MISSPELT_LIST.matcher(kind).matches()) {
      throw documents.problem(line, "this list's kind is misspelt; write List");
    } else if (!kind.isEmpty() && !text(node, "apiVersion").isEmpty()) {
      objects.add(new Manifest(node, documents.file(), line));
    }
  }

  private void collectItems(JsonNode list, String itemKind, int line) {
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
      if (item instanceof ObjectNode object) {
        collect(
            itemKind.isEmpty() ? object : typed(object, text(list, "apiVersion"), itemKind),
            documents.lineOf(item, line));
      }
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
