package dev.grantline.kube.internal;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ReferencePath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the references that {@link ApiFamily} lists for a kind out of one object's spec. */
public final class ReferenceReader {
  /** One reference as it is written, and the JSON pointer to it from the object's root. */
  public record Written(ReferencePath row, JsonNode node, String pointer) {}

  private static final Splitter STEPS = Splitter.on('.');
  private static final String LIST = "[]";

  private final JsonNode spec;
  private final List<Written> written = new ArrayList<>();
  private @Nullable String flaw;

  public ReferenceReader(Kind referrer, JsonNode spec) {
    this.spec = spec;
    if (hasMeshRoutes(referrer) && isOfAMesh(spec.path("parentRefs"))) {
      return;
    }
    for (ReferencePath row : ApiFamily.referencesOf(referrer)) {
      walk(row, STEPS.splitToList(row.path()), spec, "/spec");
    }
  }

  /** The fields of a spec that this class reads. */
  static JsonProjection.Fields projection(Kind referrer) {
    List<ReferencePath> rows = ApiFamily.referencesOf(referrer);
    JsonProjection.Fields spec = projection(rows, 0);
    for (ReferencePath row : rows) {
      if (row.flatNamespace() != null) {
        spec = spec.with(row.flatNamespace(), JsonProjection.SCALAR);
      }
    }
    return hasMeshRoutes(referrer)
        ? spec.with("parentRefs", JsonProjection.listOf(JsonProjection.fields("group", "kind")))
        : spec;
  }

  private static boolean hasMeshRoutes(Kind referrer) {
    return ApiFamily.covering(referrer.group()).has(ApiFamily.Trait.MESH_ROUTES)
        && referrer.toString().endsWith("Route");
  }

  /** A parent's group must be written out as empty, since its default is Gateway API's own. */
  private static boolean isOfAMesh(JsonNode parents) {
    return parents.isArray()
        && !parents.isEmpty()
        && parents
            .valueStream()
            .allMatch(
                parent ->
                    parent.path("group").stringValueOpt().equals(Optional.of(""))
                        && text(parent, "kind").equals(Kind.SERVICE.toString()));
  }

  /** The rows share their first steps, up to a depth. Some may end there while others go on. */
  private static JsonProjection.Fields projection(List<ReferencePath> rows, int depth) {
    JsonProjection.Fields fields = JsonProjection.fields();
    Map<String, List<ReferencePath>> deeper = new HashMap<>();
    for (ReferencePath row : rows) {
      List<String> steps = STEPS.splitToList(row.path());
      if (steps.size() > depth) {
        deeper.computeIfAbsent(steps.get(depth), none -> new ArrayList<>()).add(row);
      } else {
        for (String name : Iterables.concat(row.fields().names(), List.of("namespace"))) {
          fields = fields.with(name, JsonProjection.SCALAR);
        }
      }
    }
    for (Map.Entry<String, List<ReferencePath>> step : deeper.entrySet()) {
      JsonProjection inner = projection(step.getValue(), depth + 1);
      fields =
          fields.with(
              step.getKey().replace(LIST, ""),
              step.getKey().endsWith(LIST) ? JsonProjection.listOf(inner) : inner);
    }
    return fields;
  }

  public List<Written> written() {
    return written;
  }

  /** An object that is named twice is referred to once. */
  public List<Reference> references(String ownNamespace) {
    Map<ObjectId, Reference> references = new LinkedHashMap<>();
    for (Written one : written) {
      read(one, ownNamespace).ifPresent(found -> references.putIfAbsent(found.getTo(), found));
    }
    return List.copyOf(references.values());
  }

  /** Why some reference cannot be read as it was meant, if one cannot. */
  public Optional<String> firstFlaw() {
    return Optional.ofNullable(flaw);
  }

  /** Empty if it names nothing, or no kind that a server could have. */
  public Optional<Reference> read(Written reference, String ownNamespace) {
    ReferencePath row = reference.row();
    String name = text(reference, "name");
    String nested = text(reference, "namespace");
    String flat = row.flatNamespace() == null ? "" : text(spec, row.flatNamespace());
    Spelling spelling =
        !nested.isEmpty() ? Spelling.NESTED : flat.isEmpty() ? Spelling.OMITTED : Spelling.FLAT;
    String namespace = !nested.isEmpty() ? nested : flat.isEmpty() ? ownNamespace : flat;
    return (name.isEmpty() && spelling == Spelling.OMITTED) || !hasKind(reference)
        ? Optional.empty()
        : Optional.of(
            new Reference(
                new ObjectId(group(reference), kind(reference), namespace, name), spelling));
  }

  private void walk(ReferencePath row, List<String> steps, JsonNode node, String pointer) {
    if (!node.isObject() && !isAbsent(node)) {
      note(pointer, "is not a map");
    }
    if (steps.isEmpty()) {
      add(new Written(row, node, pointer));
      return;
    }
    String field = steps.get(0).replace(LIST, "");
    List<String> rest = steps.subList(1, steps.size());
    JsonNode child = node.path(field);
    if (!steps.get(0).endsWith(LIST)) {
      // The flat spelling gives a namespace even to a reference that is missing.
      if (!isAbsent(child) || row.flatNamespace() != null) {
        walk(row, rest, child, pointer + "/" + field);
      }
    } else if (child.isArray()) {
      for (int i = 0; i < child.size(); i++) {
        walk(row, rest, child.path(i), pointer + "/" + field + "/" + i);
      }
    } else if (!isAbsent(child)) {
      note(pointer + "/" + field, "is not a list");
    }
  }

  private void add(Written reference) {
    written.add(reference);
    for (String field : reference.row().fields().names()) {
      checkText(reference.node(), reference.pointer(), field);
    }
    if (reference.row().flatNamespace() != null) {
      checkText(spec, "/spec", reference.row().flatNamespace());
    }
    if (!hasKind(reference)) {
      note(reference.pointer(), "names no valid group and kind");
    }
  }

  private void checkText(JsonNode parent, String pointer, String field) {
    JsonNode text = parent.path(field);
    if (text.isString() && TextClipper.isClipped(text.stringValue())) {
      note(pointer + "/" + field, "is longer than " + TextClipper.LONGEST + " characters");
    } else if (!text.isString() && !isAbsent(text)) {
      note(pointer + "/" + field, "is not text");
    }
  }

  private void note(String pointer, String predicate) {
    if (flaw == null) {
      flaw = pointer.substring(1).replaceAll("/\\d+", LIST).replace('/', '.') + " " + predicate;
    }
  }

  private static boolean hasKind(Written reference) {
    return reference.row().fields() != ReferencePath.Fields.ANY_KIND
        || Names.isKind(group(reference), kind(reference));
  }

  /** The group and the kind each have their own default. */
  private static String group(Written reference) {
    Kind to = reference.row().to();
    String group = text(reference, "group");
    return group.isEmpty() && to != null ? to.group() : group;
  }

  private static String kind(Written reference) {
    Kind to = reference.row().to();
    String kind = text(reference, "kind");
    return kind.isEmpty() && to != null ? to.toString() : kind;
  }

  /** Empty for a field that such a reference does not have. */
  private static String text(Written reference, String field) {
    return reference.row().fields().names().contains(field) ? text(reference.node(), field) : "";
  }

  private static String text(JsonNode parent, String field) {
    return TextClipper.clip(parent.path(field).stringValueOpt().orElse(""));
  }

  private static boolean isAbsent(JsonNode node) {
    return node.isMissingNode() || node.isNull();
  }
}
