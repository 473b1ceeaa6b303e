package dev.grantline.schemas;

import com.google.common.base.Splitter;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.List;

/**
 * Keys of topics and stores, such as {@code hub/Release/provider/app/}. Every part is escaped and
 * terminated, so keys join by concatenation and a prefix scan never matches half a name. A key in a
 * topic starts with its cluster.
 */
public final class Keys {
  private static final Splitter PARTS = Splitter.on('/');

  private Keys() {}

  public static String of(String... parts) {
    StringBuilder key = new StringBuilder(64);
    for (String part : parts) {
      key.append(escape(part)).append('/');
    }
    return key.toString();
  }

  /** Three parts. SolAr's kinds go without their group. */
  public static String of(ObjectId id) {
    return escape(kindPart(id))
        + '/'
        + escape(id.getNamespace())
        + '/'
        + escape(id.getName())
        + '/';
  }

  /** A kind and its group as one part, such as {@code Release} or {@code Service.}. */
  public static String kindPart(String group, String kind) {
    return group.equals(Kind.GROUP) ? kind : kind + "." + group;
  }

  public static String kindPart(ObjectId id) {
    return kindPart(id.getGroup(), id.getKind());
  }

  public static String kindPart(Kind kind) {
    return kindPart(kind.group(), kind.toString());
  }

  /** Starts the key of every object of a kind, given as snapshots list it. */
  public static String ofKind(String qualifiedName) {
    int dot = qualifiedName.indexOf('.');
    boolean solars = dot >= 0 && qualifiedName.substring(dot + 1).equals(Kind.GROUP);
    return of(solars ? qualifiedName.substring(0, dot) : qualifiedName);
  }

  /** The key of a log record: its object's, or for a marker the cluster's alone. */
  public static String of(Event event) {
    ObjectId object = Events.objectOf(event);
    return of(event.getCluster()) + (object == null ? "" : of(object));
  }

  public static List<String> parts(String key) {
    List<String> parts = new ArrayList<>();
    for (String part : PARTS.split(key)) {
      parts.add(part.replace("%2F", "/").replace("%25", "%"));
    }
    return parts.subList(0, parts.size() - 1);
  }

  /** The object whose three parts start at an index. */
  public static ObjectId objectId(List<String> parts, int at) {
    return objectId(parts.get(at), parts.get(at + 1), parts.get(at + 2));
  }

  public static ObjectId objectId(String kindPart, String namespace, String name) {
    int dot = kindPart.indexOf('.');
    return new ObjectId(
        dot < 0 ? Kind.GROUP : kindPart.substring(dot + 1),
        dot < 0 ? kindPart : kindPart.substring(0, dot),
        namespace,
        name);
  }

  /** The first part with its terminator; empty if the key has none. */
  public static String clusterPrefix(String key) {
    return key.substring(0, key.indexOf('/') + 1);
  }

  private static String escape(String part) {
    return part.replace("%", "%25").replace("/", "%2F");
  }
}
