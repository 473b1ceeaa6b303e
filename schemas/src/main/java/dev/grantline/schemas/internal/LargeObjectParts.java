package dev.grantline.schemas.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * Logs an object that is too large for one Kafka record. etcd stores 1.5 MiB, and Kafka takes 1.
 *
 * <p>The object's bytes go first, as ordinary events about objects of the kind {@code ObjectPart}.
 * The object's own event follows in the same transaction, without its labels and spec. So a reader
 * that knows nothing of parts still follows the chain, and misses only that object's content.
 */
public final class LargeObjectParts {
  /** The largest value that is written anywhere. It leaves room for a key within 1 MiB. */
  public static final int MAX_VALUE_BYTES = 900_000;

  private static final String GROUP = "grantline.dev";
  private static final String KIND = "ObjectPart";
  private static final String DATA = "base64";

  private LargeObjectParts() {}

  /** What to log for an object, in order: the object alone, or its parts and then its stand-in. */
  public static List<ObjectState> split(ObjectState object) {
    byte[] bytes = Codec.OBJECT.encode(object);
    if (bytes.length <= MAX_VALUE_BYTES) {
      return List.of(object);
    }
    List<ObjectState> logged = new ArrayList<>();
    for (String data :
        Splitter.fixedLength(MAX_VALUE_BYTES).split(Base64.getEncoder().encodeToString(bytes))) {
      ObjectId id =
          new ObjectId(GROUP, KIND, object.getId().getNamespace(), String.valueOf(logged.size()));
      logged.add(
          new ObjectState(id, "", 0L, "", null, Map.of(DATA, data), null, false, List.of(), null));
    }
    logged.add(
        UnreadableMark.withoutContent(object, "it is in the ObjectPart records before this one"));
    return logged;
  }

  public static boolean isPart(ObjectId id) {
    return KIND.equals(id.getKind()) && GROUP.equals(id.getGroup());
  }

  /**
   * The object that some parts hold. If they hold no object of its id, it is the stand-in, marked
   * as unreadable.
   */
  public static ObjectState join(List<ObjectState> parts, ObjectState standIn) {
    try {
      StringBuilder data = new StringBuilder();
      parts.forEach(part -> data.append(requireNonNull(part.getLabels().get(DATA))));
      ObjectState whole = Codec.OBJECT.decode(Base64.getDecoder().decode(data.toString()));
      return whole.getId().equals(standIn.getId()) ? whole : damaged(standIn);
    } catch (RuntimeException e) {
      return damaged(standIn);
    }
  }

  private static ObjectState damaged(ObjectState standIn) {
    return UnreadableMark.mark(standIn, "its parts in the log do not fit together");
  }
}
